// SPDX-License-Identifier: MIT
/* What a class is, and what class an object is. */

#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "class.h"
#include "core/base/report.h"
#include "core/kernel/request.h"

/* The flags that cannot change once a class is realized. */
#define FACT_FLAGS                                                            \
	(KOBJC_CLASS_REALIZED | KOBJC_CLASS_META | KOBJC_CLASS_HAS_CXX_CTOR | \
	 KOBJC_CLASS_HAS_CXX_DTOR | KOBJC_CLASS_FORBIDS_ASSOCIATIONS)

Class _objc_tagged_classes[KOBJC_TAG_MASK + 1];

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
	/* A class without ivars has slid, and the kernel had no store to ask for. */
	if (cls->ro->instance_size < size) {
		__atomic_store_n(&cls->ro->instance_start, size,
				 __ATOMIC_RELAXED);
		__atomic_store_n(&cls->ro->instance_size, size,
				 __ATOMIC_RELEASE);
	}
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

bool kobjc_class_try_realize(Class cls)
{
	struct kobjc_get_class request = { .subject = kobjc_address(cls) };
	int error;

	if (__atomic_load_n(&cls->facts, __ATOMIC_ACQUIRE) &
	    KOBJC_CLASS_REALIZED)
		return true;
	error = kobjc_request(GET_CLASS, &request);
	if (error == -E2BIG || error == -ENOMEM)
		return !kobjc_warn_on(error, &request.header,
				      "realize a class");
	kobjc_die_on(error, &request.header, "realize a class");
	kobjc_class_learn(&request.info);
	return true;
}

void kobjc_class_resize(Class cls, uint32_t instance_size)
{
	cls->ro->instance_size = instance_size;
	__atomic_store_n(&cls->facts, make_facts(cls->facts, instance_size),
			 __ATOMIC_RELEASE);
}

/* Has the kernel OR it with zero, which changes nothing and cannot crash. */
static bool is_writable(int32_t *word)
{
	return syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, NULL, word,
		       FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) >= 0 ||
	       errno != EFAULT;
}

bool kobjc_class_has_fixed_offsets(Class cls)
{
	const struct kobjc_ivar_list *list = cls->ro->ivars;

	for (uint32_t i = 0; list && i < list->count; i++)
		if (list->ivars[i].offset)
			return !is_writable(list->ivars[i].offset);
	return false;
}

/* Other threads may be making the same stores, with the same values. */
static void store_offsets(Class cls, const struct kobjc_slide *reply)
{
	const struct kobjc_ivar_slide *slides = kobjc_pointer(reply->slides);

	if (reply->count && kobjc_class_has_fixed_offsets(cls))
		kobjc_fatal(
			"the ivars of %s overlap those of an ancestor that has grown: the compiler has fixed their offsets",
			class_getName(cls));
	for (uint32_t i = 0; i < reply->count; i++)
		__atomic_store_n((uint32_t *)kobjc_pointer(slides[i].address),
				 slides[i].value, __ATOMIC_RELAXED);
	__atomic_store_n(&cls->ro->instance_start, reply->instance_start,
			 __ATOMIC_RELAXED);
}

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
	store_offsets(cls, &request);
	free(slides);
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
	return obj ? kobjc_isa(obj) : Nil;
}

BOOL object_isClass(id obj)
{
	return class_isMetaClass(object_getClass(obj));
}

const char *object_getClassName(id obj)
{
	return class_getName(object_getClass(obj));
}
