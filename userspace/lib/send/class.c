// SPDX-License-Identifier: MIT
/* What a class is, and what class an object is. */

#include <stdlib.h>

#include "class.h"
#include "kernel/report.h"
#include "kernel/request.h"

/* The flags that cannot change once a class is realized. */
#define FACT_FLAGS                                                            \
	(KOBJC_CLASS_REALIZED | KOBJC_CLASS_META | KOBJC_CLASS_HAS_CXX_CTOR | \
	 KOBJC_CLASS_HAS_CXX_DTOR | KOBJC_CLASS_FORBIDS_ASSOCIATIONS)

static uint64_t make_facts(uint32_t flags, uint32_t instance_size)
{
	return (uint64_t)instance_size << KOBJC_FACTS_SIZE_SHIFT |
	       (flags & FACT_FLAGS);
}

/* The kernel does not know the size of a pair under construction. */
void kobjc_class_learn(const struct kobjc_class_info *info)
{
	Class cls = kobjc_pointer(info->cls);
	uint32_t size = info->instance_size;
	uint64_t none = 0;

	if (__atomic_load_n(&cls->facts, __ATOMIC_RELAXED))
		return;
	if (info->flags & KOBJC_CLASS_META)
		size = cls->ro->instance_size;
	__atomic_compare_exchange_n(&cls->facts, &none,
				    make_facts(info->flags, size), false,
				    __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

struct kobjc_get_class kobjc_class_describe(Class cls)
{
	struct kobjc_get_class request = { .subject = kobjc_address(cls) };

	kobjc_request_or_die(GET_CLASS, &request, "realize a class");
	return request;
}

uint64_t kobjc_class_fetch_facts(Class cls)
{
	struct kobjc_get_class reply = kobjc_class_describe(cls);

	kobjc_class_learn(&reply.info);
	return __atomic_load_n(&cls->facts, __ATOMIC_ACQUIRE);
}

void kobjc_class_resize(Class cls, uint32_t instance_size)
{
	cls->ro->instance_size = instance_size;
	__atomic_store_n(&cls->facts, make_facts(cls->facts, instance_size),
			 __ATOMIC_RELEASE);
}

/* Other threads may be making the same stores, with the same values. */
void kobjc_class_slide_ivars(void *address)
{
	Class cls = address;
	struct kobjc_slide request = {
		.cls = kobjc_address(cls),
		.count = cls->ro->ivars->count,
	};
	struct kobjc_ivar_slide *slides =
		kobjc_must(calloc(request.count, sizeof(*slides)));

	request.slides = kobjc_address(slides);
	kobjc_request_or_die(SLIDE, &request, "slide a class's ivars");
	for (uint32_t i = 0; i < request.count; i++)
		__atomic_store_n((uint32_t *)kobjc_pointer(slides[i].address),
				 slides[i].value, __ATOMIC_RELAXED);
	free(slides);

	__atomic_store_n(&cls->ro->instance_start, request.instance_start,
			 __ATOMIC_RELAXED);
	__atomic_store_n(&cls->ro->instance_size, request.instance_size,
			 __ATOMIC_RELAXED);

	request.header.flags = KOBJC_SLIDE_ACKNOWLEDGE;
	kobjc_request_or_die(SLIDE, &request, "slide a class's ivars");
}

const char *class_getName(Class cls)
{
	return cls ? cls->ro->name : "nil";
}

BOOL class_isMetaClass(Class cls)
{
	return cls && cls->ro->flags & KOBJC_RO_META;
}

Class class_getSuperclass(Class cls)
{
	return cls ? __atomic_load_n(&cls->superclass, __ATOMIC_ACQUIRE) : Nil;
}

size_t class_getInstanceSize(Class cls)
{
	size_t size = cls ? kobjc_facts_size(kobjc_class_facts(cls)) : 0;

	return (size + sizeof(void *) - 1) & -sizeof(void *);
}

Class object_getClass(id obj)
{
	return obj ? __atomic_load_n(&obj->isa, __ATOMIC_RELAXED) : Nil;
}

BOOL object_isClass(id obj)
{
	return class_isMetaClass(object_getClass(obj));
}

const char *object_getClassName(id obj)
{
	return class_getName(object_getClass(obj));
}
