// SPDX-License-Identifier: MIT
/* An object's instance variables by name. */

#include "core/base/compiler.h"
#include "reflect/front-end.h"

KOBJC_EXPORT Ivar object_setInstanceVariable(id obj, const char *name,
					     void *value)
{
	Ivar ivar =
		obj ? class_getInstanceVariable(object_getClass(obj), name) :
		      NULL;

	object_setIvar(obj, ivar, value);
	return ivar;
}
