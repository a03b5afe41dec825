// SPDX-License-Identifier: MIT
#include <objc/runtime.h>

const char *name_of(id object)
{
	return class_getName(object_getClass(object));
}
