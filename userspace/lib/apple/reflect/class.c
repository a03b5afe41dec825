// SPDX-License-Identifier: MIT
/* Changing a class as a whole. */

#include <objc/objc-arc.h>

#include "apple/object/count.h"
#include "apple/object/lifetime.h"
#include "apple/object/metaclass.h"
#include "apple/send/class.h"
#include "apple/send/send.h"
#include "class.h"
#include "core/base/report.h"
#include "core/base/storage.h"
#include "core/dispatch/change.h"
#include "core/kernel/gate.h"
#include "core/kernel/request.h"
#include "image-list.h"

/* Nil if there is none that goes with @cls. */
static Class other_half(Class cls)
{
	if (cls->ro->flags & (KOBJC_RO_META | KOBJC_RO_DUPLICATE))
		return Nil;
	return kobjc_own_metaclass(cls);
}

/* What a -dealloc autoreleases may be an instance of the class. */
static bool release_associations(Class half)
{
	void *pool;
	bool any;

	if (!(kobjc_count_read((id)half) & KOBJC_COUNT_ASSOCIATED))
		return false;
	pool = objc_autoreleasePoolPush();
	any = kobjc_release_associations((id)half);
	objc_autoreleasePoolPop(pool);
	return any;
}

bool kobjc_class_release_associations(Class cls)
{
	return release_associations(cls) ||
	       release_associations(other_half(cls));
}

void kobjc_class_forget(Class cls)
{
	kobjc_forget_object((id)other_half(cls));
	kobjc_forget_object((id)cls);
}

static void retire_half(Class half)
{
	__atomic_store_n(&half->table, &_objc_empty_cache, __ATOMIC_RELEASE);
	kobjc_storage_release(half);
}

void kobjc_class_retire(Class cls)
{
	Class meta = other_half(cls);

	kobjc_set_metaclass(cls, kobjc_own_metaclass(cls));
	if (meta)
		retire_half(meta);
	retire_half(cls);
}

bool kobjc_class_add_list(Class cls, enum kobjc_list_kind kind, void *list)
{
	struct kobjc_add_lists request = { .cls = kobjc_address(cls) };

	if (kind == KOBJC_LIST_PROTOCOLS)
		request.protocols = kobjc_address(list);
	else
		request.properties = kobjc_address(list);
	return !kobjc_warn_on(kobjc_request(ADD_LISTS, &request),
			      &request.header, "add to a class");
}

bool kobjc_class_give_list(Class cls, enum kobjc_list_kind kind, void *list)
{
	bool is_added = kobjc_class_add_list(cls, kind, list);

	if (is_added)
		kobjc_storage_give(list, cls);
	else
		kobjc_storage_free(list);
	return is_added;
}

static bool inherits(Class cls, Class ancestor)
{
	while (cls && cls != ancestor)
		cls = class_getSuperclass(cls);
	return cls;
}

void kobjc_class_follow_mock(Class cls)
{
	Class meta = other_half(cls),
	      mock = object_getClass((id)cls->superclass);

	if (meta && mock && mock != meta->superclass && !inherits(mock, meta))
		kobjc_set_superclass(meta, mock);
}

/* @cls or a descendant, or Nil. Only one that was compiled with it can be so. */
static Class find_fixed_offsets(Class cls)
{
	const struct kobjc_loaded_image *loaded;
	Class found = Nil;

	kobjc_lock_images();
	loaded = kobjc_image_at(cls);
	for (Class *each = loaded ? loaded->image->classes.start : NULL;
	     each && each < loaded->image->classes.stop && !found; each++)
		if (inherits(*each, cls) &&
		    kobjc_class_has_fixed_offsets(*each))
			found = *each;
	kobjc_unlock_images();
	return found;
}

/* The kernel would slide a class that is not realized, whatever its code does. */
static bool may_slide_below(Class cls, Class superclass)
{
	Class fixed;

	if (kobjc_facts_size(kobjc_class_facts(superclass)) <=
	    cls->ro->instance_start)
		return true;
	fixed = find_fixed_offsets(cls);
	if (fixed)
		kobjc_report(
			"cannot set a class's superclass: the compiler has fixed the offsets of %s's ivars, which would overlap those of %s",
			class_getName(fixed), class_getName(superclass));
	return !fixed;
}

/* The class's pointers have to change with the kernel's, as one step. */
Class class_setSuperclass(Class cls, Class superclass)
{
	Class previous, meta, super_meta;
	bool has_moved;

	if (!cls || !superclass || !may_slide_below(cls, superclass))
		return class_getSuperclass(cls);
	meta = other_half(cls);
	super_meta = kobjc_own_metaclass(superclass);

	kobjc_gate_hold();
	previous = cls->superclass;
	has_moved = kobjc_set_superclass(cls, superclass);
	if (has_moved && meta)
		__atomic_store_n(&meta->superclass, super_meta,
				 __ATOMIC_RELEASE);
	kobjc_gate_release();

	if (has_moved)
		kobjc_class_follow_mock(cls);
	return previous;
}

int class_getVersion(Class cls)
{
	return cls ? kobjc_class_describe(cls).version : 0;
}

void class_setVersion(Class cls, int version)
{
	struct kobjc_set_version request = {
		.cls = kobjc_address(cls),
		.version = version,
	};

	if (cls)
		kobjc_request_or_die(SET_VERSION, &request,
				     "set a class's version");
}
