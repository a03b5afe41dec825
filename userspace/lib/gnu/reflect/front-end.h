/* SPDX-License-Identifier: MIT */
/* What common/reflect needs to know of GCC's ABI. */
#ifndef KOBJC_GNU_REFLECT_FRONT_END_H
#define KOBJC_GNU_REFLECT_FRONT_END_H

#include "gnu/class/class.h"

KOBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value);
KOBJC_EXPORT SEL method_getName(Method method);
KOBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char *name);

/* Returns how many there are. */
static inline size_t kobjc_own_ivars(Class cls, struct objc_ivar **ivars)
{
	*ivars = cls->ivars ? cls->ivars->ivars : NULL;
	return cls->ivars ? cls->ivars->count : 0;
}

/* The ivars of a class under construction may still move. */
#define kobjc_shows_ivars(cls) (!kobjc_class_is(cls, KOBJC_INFO_CONSTRUCTING))
#define object_getClass(obj) ((obj)->isa)
#define kobjc_ivar_is_listed(ivar) true
#define kobjc_ivar_offset(ivar) ((ivar)->offset)

#endif /* KOBJC_GNU_REFLECT_FRONT_END_H */
