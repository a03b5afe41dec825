/* SPDX-License-Identifier: MIT */
/* How aligned an instance has to be. */
#ifndef KOBJC_GNU_OBJECT_ALIGNMENT_H
#define KOBJC_GNU_OBJECT_ALIGNMENT_H

#include "gnu/abi/abi.h"

/* At least as much as malloc() gives. */
size_t kobjc_instance_alignment(Class cls);

/* For a class under construction, which has been given such an ivar. */
void kobjc_raise_alignment(Class cls, size_t alignment);

#endif /* KOBJC_GNU_OBJECT_ALIGNMENT_H */
