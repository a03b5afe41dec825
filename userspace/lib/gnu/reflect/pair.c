// SPDX-License-Identifier: MIT
/* Classes that are made at run time. */

#include <stdlib.h>
#include <string.h>

#include "core/base/report.h"
#include "core/kernel/request.h"
#include "gnu/class/class.h"
#include "gnu/loader/wait.h"
#include "gnu/thread/lock.h"
#include "method-list.h"

/* The extra bytes begin at @size, which clang makes more than a class needs. */
static Class alloc_half(unsigned long kind, size_t size, size_t extra_bytes)
{
	Class half;

	if (__builtin_add_overflow(size, extra_bytes, &size))
		kobjc_fatal("out of memory");
	half = kobjc_must(calloc(1, size));
	half->info = kind | KOBJC_INFO_CONSTRUCTING;
	return half;
}

static void free_half(Class half)
{
	struct kobjc_protocol_list *list, *next;

	for (int i = 0; half->ivars && i < half->ivars->count; i++) {
		free((void *)half->ivars->ivars[i].name);
		free((void *)half->ivars->ivars[i].type);
	}
	free(half->ivars);
	kobjc_free_added_methods(half);
	for (list = half->protocols; list; list = next) {
		next = list->next;
		free(list);
	}
	free(half);
}

static void free_pair(Class cls)
{
	free((void *)cls->name);
	free_half(cls->isa);
	free_half(cls);
}

/* A mock has given the superclass another's metaclass, to inherit from. */
static void follow_mock(Class meta, Class mock)
{
	struct kobjc_set_superclass request = {
		.cls = kobjc_address(meta),
		.superclass = kobjc_address(mock),
	};

	kobjc_require_mapped(mock);
	if (!kobjc_warn_on(kobjc_request(SET_SUPERCLASS, &request),
			   &request.header, "inherit from a metaclass"))
		meta->superclass = mock;
}

KOBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char *name,
					  size_t extra_bytes)
{
	struct kobjc_allocate_pair request = {
		.superclass = kobjc_address(superclass),
		.name = kobjc_address(name),
	};
	size_t class_size = sizeof(struct objc_class);
	Class cls, meta;

	if (!name || objc_getClass(name) ||
	    (superclass && kobjc_class_is(superclass, KOBJC_INFO_CONSTRUCTING)))
		return NULL;
	if (superclass)
		kobjc_require_mapped(superclass);

	if (superclass && superclass->isa->instance_size > (long)class_size)
		class_size = superclass->isa->instance_size;
	cls = alloc_half(KOBJC_INFO_CLASS, class_size, extra_bytes);
	meta = alloc_half(KOBJC_INFO_META,
			  kobjc_object_class->isa->instance_size, extra_bytes);
	cls->isa = meta;
	cls->name = kobjc_must(strdup(name));
	cls->instance_size = superclass ? superclass->instance_size : 0;
	meta->name = cls->name;
	meta->instance_size = (long)class_size;
	kobjc_class_prepare(cls);
	kobjc_class_link(cls, superclass);

	request.cls = kobjc_address(cls);
	request.metaclass = kobjc_address(meta);
	if (kobjc_warn_on(kobjc_request(ALLOCATE_PAIR, &request),
			  &request.header, "allocate a class")) {
		free_pair(cls);
		return NULL;
	}
	kobjc_class_mark_pair(cls, KOBJC_INFO_MAPPED);
	if (superclass && superclass->isa != superclass->peer)
		follow_mock(meta, superclass->isa);
	return cls;
}

static bool is_under_construction(Class cls)
{
	return cls && kobjc_class_is(cls, KOBJC_INFO_CONSTRUCTING) &&
	       !kobjc_class_is(cls, KOBJC_INFO_META);
}

/* Does nothing if another class has taken the name in the meantime. */
KOBJC_EXPORT void objc_registerClassPair(Class cls)
{
	struct kobjc_register_pair request = { .cls = kobjc_address(cls) };
	struct kobjc_batch batch = {};

	KOBJC_HOLD(kobjc_table_lock);
	if (!is_under_construction(cls) || objc_lookUpClass(cls->name))
		return;

	/* To the kernel, even a root class without ivars has an isa. */
	request.instance_size = cls->instance_size > (long)sizeof(Class) ?
					cls->instance_size :
					(long)sizeof(Class);
	kobjc_request_or_die(REGISTER_PAIR, &request, "register a class");
	kobjc_class_unmark(cls, KOBJC_INFO_CONSTRUCTING);
	kobjc_class_unmark(cls->isa, KOBJC_INFO_CONSTRUCTING);
	kobjc_class_take_name(cls);
	kobjc_resolve_waiters(&batch, cls);
	kobjc_batch_send(&batch);
}

/* A class that has been registered stays for good. */
KOBJC_EXPORT void objc_disposeClassPair(Class cls)
{
	struct kobjc_subject request = { .cls = kobjc_address(cls) };

	if (!is_under_construction(cls))
		return;
	kobjc_request_or_die(DISPOSE_PAIR, &request, "dispose of a class");
	free_pair(cls);
}
