/* SPDX-License-Identifier: MIT */
/* Methods. */
#ifndef KOBJC_GNU_METHOD_H
#define KOBJC_GNU_METHOD_H

#include "abi.h"

KOBJC_EXPORT Method *class_copyMethodList(Class cls, unsigned int *count);

#endif /* KOBJC_GNU_METHOD_H */
