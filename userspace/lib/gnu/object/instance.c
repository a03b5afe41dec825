// SPDX-License-Identifier: MIT
/* Making, copying and freeing instances. C++ ivars are the framework's to see to. */

#include <stdlib.h>
#include <string.h>

#include "alignment.h"
#include "core/base/allocate.h"
#include "core/base/report.h"
#include "front-end.h"
#include "zombie.h"

static bool is_instance(id object)
{
	return object && kobjc_class_is(object->isa, KOBJC_INFO_CLASS);
}

KOBJC_EXPORT id class_createInstance(Class cls, size_t extra_bytes)
{
	size_t size;
	id object;

	if (!cls || !kobjc_class_is(cls, KOBJC_INFO_CLASS))
		return NULL;
	if (__builtin_add_overflow(cls->instance_size, extra_bytes, &size))
		kobjc_fatal("out of memory");
	/* A root class may declare no isa, yet its instances have one. */
	object = kobjc_must(kobjc_allocate_instance(
		size > sizeof(*object) ? size : sizeof(*object),
		kobjc_instance_alignment(cls)));
	object->isa = cls;
	return object;
}

KOBJC_EXPORT id object_copy(id object, size_t extra_bytes)
{
	if (!is_instance(object))
		return NULL;
	return memcpy(class_createInstance(object->isa, extra_bytes), object,
		      object->isa->instance_size + extra_bytes);
}

KOBJC_EXPORT id object_dispose(id object)
{
	if (!is_instance(object))
		return NULL;
	if (kobjc_keeps_zombies())
		kobjc_make_zombie(object);
	else
		kobjc_free_object(object);
	return NULL;
}

KOBJC_EXPORT const char *object_getClassName(id object)
{
	return object ? object->isa->name : "Nil";
}

/* GCC's header promises no atomic exchange, and GNUstep calls this for each object. */
KOBJC_EXPORT Class object_setClass(id object, Class cls)
{
	Class previous = object ? object->isa : NULL;

	if (kobjc_keeps_zombies() && object && kobjc_is_gnustep_zombie(cls))
		kobjc_make_zombie(object);
	else if (object)
		__atomic_store_n(&object->isa, cls, __ATOMIC_RELEASE);
	return previous;
}

KOBJC_EXPORT void *object_getIndexedIvars(id object)
{
	return object ? (char *)object + object->isa->instance_size : NULL;
}
