/* SPDX-License-Identifier: MIT */
/* Finding instance variables, also in a class under construction. */
#ifndef KOBJC_COMMON_REFLECT_IVAR_SEARCH_H
#define KOBJC_COMMON_REFLECT_IVAR_SEARCH_H

#include "reflect/front-end.h"

Ivar kobjc_find_own_ivar(Class cls, const char *name);

/* Searches the ancestors too. */
Ivar kobjc_find_ivar(Class cls, const char *name);

#endif /* KOBJC_COMMON_REFLECT_IVAR_SEARCH_H */
