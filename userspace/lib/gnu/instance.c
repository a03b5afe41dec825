// SPDX-License-Identifier: MIT
/* Making, copying and freeing instances. C++ ivars are the framework's to see to. */

#include <stdlib.h>
#include <string.h>

#include "alignment.h"
#include "core/base/report.h"
#include "zombie.h"

static void (*mutation_handler)(id collection);

static bool is_instance(id object)
{
	return object && kobjc_class_is(object->isa, KOBJC_INFO_CLASS);
}

static void *allocate_zeroed(size_t size, size_t alignment)
{
	void *bytes;

	if (alignment <= _Alignof(max_align_t))
		return calloc(1, size);
	return posix_memalign(&bytes, alignment, size) ? NULL :
							 memset(bytes, 0, size);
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
	object = kobjc_must(
		allocate_zeroed(size > sizeof(*object) ? size : sizeof(*object),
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
		free(object);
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

KOBJC_EXPORT void objc_setEnumerationMutationHandler(void (*handler)(id))
{
	mutation_handler = handler;
}

/* Unlike Apple's, this is fatal even if the handler returns. */
KOBJC_EXPORT void objc_enumerationMutation(id collection)
{
	if (mutation_handler)
		mutation_handler(collection);
	kobjc_fatal("collection %p was mutated while being enumerated",
		    (void *)collection);
}
