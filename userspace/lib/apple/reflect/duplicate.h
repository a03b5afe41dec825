/* SPDX-License-Identifier: MIT */
/* The duplicates that exist, since those of a plug-in's classes go with it. */
#ifndef KOBJC_APPLE_REFLECT_DUPLICATE_H
#define KOBJC_APPLE_REFLECT_DUPLICATE_H

#include "apple/abi/abi.h"

/* Does nothing for any other class. */
void kobjc_unlist_duplicate(Class cls);

/* Returns a list to free() that ends with Nil, or NULL if there are none. */
Class *kobjc_copy_duplicates(void);

#endif /* KOBJC_APPLE_REFLECT_DUPLICATE_H */
