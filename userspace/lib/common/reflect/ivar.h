/* SPDX-License-Identifier: MIT */
/* Finding and adding instance variables. */
#ifndef KOBJC_COMMON_REFLECT_IVAR_H
#define KOBJC_COMMON_REFLECT_IVAR_H

#include "reflect/front-end.h"

Ivar kobjc_find_own_ivar(Class cls, const char *name);

/* Searches the ancestors too. */
Ivar kobjc_find_ivar(Class cls, const char *name);

/* *@field is the list of @cls, which is under construction. */
void kobjc_append_ivar(Class cls, struct kobjc_ivar_list **field,
		       const struct objc_ivar *ivar);

#endif /* KOBJC_COMMON_REFLECT_IVAR_H */
