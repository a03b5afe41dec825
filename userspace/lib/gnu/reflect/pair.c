// SPDX-License-Identifier: MIT
/* Classes that are made at run time. */

#include <stdlib.h>

#include "core/base/report.h"
#include "core/base/storage.h"
#include "core/dispatch/change.h"
#include "core/kernel/request.h"
#include "gnu/class/class.h"
#include "gnu/loader/wait.h"
#include "gnu/thread/lock.h"

static Class alloc_half(unsigned long kind, size_t size, size_t extra_bytes)
{
	Class half = NULL;

	if (!__builtin_add_overflow(size, extra_bytes, &size))
		half = calloc(1, size);
	half = kobjc_must(half);
	half->info = kind | KOBJC_INFO_CONSTRUCTING;
	return half;
}

static void free_pair(Class cls)
{
	kobjc_storage_release(cls->peer);
	kobjc_storage_release(cls);
	free(cls->peer);
	free(cls);
}

KOBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char *name,
					  size_t extra_bytes)
{
	struct kobjc_allocate_pair request = {
		.superclass = kobjc_address(superclass),
		.name = kobjc_address(name),
	};
	/* The extra bytes begin there, and clang makes it more than a class needs. */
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
	meta = alloc_half(KOBJC_INFO_META, sizeof(*meta), extra_bytes);
	cls->isa = meta;
	cls->name = kobjc_class_strdup(cls, name);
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

	/* A mock has given the superclass another's metaclass, to inherit from. */
	if (superclass && superclass->isa != superclass->peer)
		kobjc_set_superclass(meta, superclass->isa);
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
