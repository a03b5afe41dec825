/* SPDX-License-Identifier: MIT */
/* A class's own methods. */
#ifndef KOBJC_GNU_REFLECT_METHOD_LIST_H
#define KOBJC_GNU_REFLECT_METHOD_LIST_H

#include "gnu/abi/abi.h"

KOBJC_EXPORT BOOL class_addMethod(Class cls, SEL sel, IMP imp,
				  const char *types);

/* Frees the methods of a class that has never been registered. */
void kobjc_free_added_methods(Class cls);

#endif /* KOBJC_GNU_REFLECT_METHOD_LIST_H */
