// SPDX-License-Identifier: MIT
/* Classes that are made at run time. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "apple/object/metaclass.h"
#include "apple/send/send.h"
#include "class.h"
#include "core/base/report.h"
#include "core/base/storage.h"
#include "core/kernel/request.h"
#include "duplicate.h"

#define NEW_PAIR_FLAGS (KOBJC_RO_ALLOCATED | KOBJC_RO_CONSTRUCTING)

/* One allocation, which the class is given once the kernel has accepted it. */
struct description {
	struct kobjc_class_ro ro;
	struct kobjc_class_ro meta_ro;
	char name[];
};

static struct description *alloc_description(const char *name)
{
	size_t size = strlen(name) + 1;
	struct description *description =
		kobjc_storage_alloc(sizeof(*description) + size);

	memcpy(description->name, name, size);
	return description;
}

static void wire_pair(Class cls, Class meta, Class superclass,
		      struct description *description, uint32_t instance_size)
{
	Class super_meta = superclass ? kobjc_own_metaclass(superclass) : Nil;
	uint32_t root = superclass ? 0 : KOBJC_RO_ROOT;

	description->ro = (struct kobjc_class_ro){
		.flags = NEW_PAIR_FLAGS | root,
		.instance_start = superclass ? instance_size : 0,
		.instance_size = instance_size,
		.name = description->name,
	};
	description->meta_ro = (struct kobjc_class_ro){
		.flags = NEW_PAIR_FLAGS | root | KOBJC_RO_META,
		.instance_start = sizeof(*meta),
		.instance_size = sizeof(*meta),
		.name = description->name,
	};
	*cls = (struct objc_class){
		.isa = meta,
		.superclass = superclass,
		.table = &_objc_empty_cache,
		.ro = &description->ro,
	};
	*meta = (struct objc_class){
		.isa = superclass ? super_meta->isa : meta,
		.superclass = superclass ? super_meta : cls,
		.table = &_objc_empty_cache,
		.ro = &description->meta_ro,
	};
}

Class objc_initializeClassPair(Class superclass, const char *name, Class cls,
			       Class metaclass)
{
	struct kobjc_allocate_pair request = {
		.cls = kobjc_address(cls),
		.metaclass = kobjc_address(metaclass),
		.superclass = kobjc_address(superclass),
		.name = kobjc_address(name),
	};
	struct description *description;
	int error;

	if (!name || !cls || !metaclass)
		return Nil;

	/* A name that is taken and an unfinished superclass are plain answers. */
	error = kobjc_request(ALLOCATE_PAIR, &request);
	if (error == -EEXIST || error == -EINVAL ||
	    kobjc_warn_on(error, &request.header, "allocate a class"))
		return Nil;

	description = alloc_description(name);
	wire_pair(cls, metaclass, superclass, description,
		  request.info.instance_size);
	kobjc_storage_give(description, cls);
	kobjc_class_learn(&request.info);
	kobjc_class_follow_mock(cls);
	return cls;
}

Class objc_allocateClassPair(Class superclass, const char *name,
			     size_t extra_bytes)
{
	Class cls = kobjc_storage_alloc_with(sizeof(struct objc_class),
					     extra_bytes);
	Class meta = kobjc_storage_alloc_with(sizeof(struct objc_class),
					      extra_bytes);

	if (!objc_initializeClassPair(superclass, name, cls, meta)) {
		kobjc_storage_free(cls);
		kobjc_storage_free(meta);
		return Nil;
	}
	kobjc_storage_give(cls, cls);
	kobjc_storage_give(meta, cls);
	return cls;
}

void objc_registerClassPair(Class cls)
{
	struct kobjc_register_pair request = { .cls = kobjc_address(cls) };
	int error;

	if (!cls)
		return;

	request.instance_size = cls->ro->instance_size;
	error = kobjc_request(REGISTER_PAIR, &request);
	if (error == -EALREADY) {
		kobjc_report("class %s is already registered", cls->ro->name);
	} else if (error == -EINVAL) {
		kobjc_report(
			"cannot register %s: it is not a class from objc_allocateClassPair()",
			cls->ro->name);
	} else {
		kobjc_die_on(error, &request.header, "register a class");
		cls->ro->flags &= ~KOBJC_RO_CONSTRUCTING;
		kobjc_own_metaclass(cls)->ro->flags &= ~KOBJC_RO_CONSTRUCTING;
	}
}

/* Returns false, having said why, if the kernel refuses. */
static bool ask_to_remove(Class cls, uint32_t flags)
{
	struct kobjc_subject request = {
		.header.flags = flags,
		.cls = kobjc_address(cls),
	};
	int error = kobjc_request(DISPOSE_PAIR, &request);

	if (error == -EINVAL)
		kobjc_report("cannot dispose of %s: it is %s", cls->ro->name,
			     class_isMetaClass(cls) ? "a metaclass" :
						      "a compiled class");
	else if (error == -EBUSY)
		kobjc_report(
			"cannot dispose of %s: it has a subclass or a duplicate, or is being initialized",
			cls->ro->name);
	else
		kobjc_warn_on(error, &request.header, "dispose of a class");
	return !error;
}

/* What the class owns is released while it can still take messages. */
void objc_disposeClassPair(Class cls)
{
	if (!cls || !ask_to_remove(cls, KOBJC_DISPOSE_CHECK))
		return;
	while (kobjc_class_release_associations(cls))
		continue;
	if (!ask_to_remove(cls, 0))
		return;

	kobjc_class_forget(cls);
	kobjc_unlist_duplicate(cls);
	kobjc_class_retire(cls);
}
