// SPDX-License-Identifier: MIT
/* Classes that are made at run time. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "class.h"
#include "kernel/list.h"
#include "kernel/report.h"
#include "kernel/request.h"
#include "object/lifetime.h"
#include "send/send.h"
#include "storage.h"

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

static Class alloc_class(size_t extra_bytes)
{
	size_t size;

	if (__builtin_add_overflow(sizeof(struct objc_class), extra_bytes,
				   &size))
		size = SIZE_MAX;
	return kobjc_storage_alloc(size);
}

static void wire_pair(Class cls, Class meta, Class superclass,
		      struct description *description, uint32_t instance_size)
{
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
		.isa = superclass ? superclass->isa->isa : meta,
		.superclass = superclass ? superclass->isa : cls,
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
	return cls;
}

Class objc_allocateClassPair(Class superclass, const char *name,
			     size_t extra_bytes)
{
	Class cls = alloc_class(extra_bytes), meta = alloc_class(extra_bytes);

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
		cls->isa->ro->flags &= ~KOBJC_RO_CONSTRUCTING;
	}
}

/* Copies the methods with the IMPs that they have now, in the order of search. */
static struct kobjc_method_list *copy_methods(Class cls)
{
	unsigned int count;
	Method *methods = class_copyMethodList(cls, &count);
	struct kobjc_method_list *list = kobjc_storage_alloc(
		sizeof(*list) + count * sizeof(list->methods[0]));

	list->entry_size = sizeof(list->methods[0]);
	list->count = count;
	for (unsigned int i = 0; i < count; i++) {
		list->methods[i] = *methods[i];
		list->methods[i].imp = method_getImplementation(methods[i]);
	}
	free((void *)methods);
	return list;
}

static void share_lists(Class cls, Class original, enum kobjc_list_kind kind)
{
	unsigned int count;
	void **lists = kobjc_copy_list(kind, original, &count);

	/* Each goes in front of those before it. */
	while (count--) {
		if (kind == KOBJC_LIST_PROTOCOLS)
			kobjc_class_add_lists(cls, lists[count], NULL);
		else
			kobjc_class_add_lists(cls, NULL, lists[count]);
	}
	free((void *)lists);
}

Class objc_duplicateClass(Class original, const char *name, size_t extra_bytes)
{
	struct kobjc_duplicate request = { .original =
						   kobjc_address(original) };
	struct description *description;
	struct kobjc_method_list *methods;
	Class cls;

	if (!original || !name)
		return Nil;

	/* This realizes the original, so its ro record is final. */
	methods = copy_methods(original);
	description = alloc_description(name);
	description->ro = *original->ro;
	description->ro.flags |= KOBJC_RO_ALLOCATED;
	description->ro.name = description->name;
	description->ro.methods = methods;

	/* It can be found by name as soon as the kernel has it. */
	cls = alloc_class(extra_bytes);
	cls->isa = original->isa;
	cls->superclass = class_getSuperclass(original);
	cls->table = &_objc_empty_cache;
	cls->ro = &description->ro;
	kobjc_storage_give(cls, cls);
	kobjc_storage_give(description, cls);
	kobjc_storage_give(methods, cls);

	request.cls = kobjc_address(cls);
	request.name = kobjc_address(name);
	request.lists.methods = kobjc_address(methods->methods);
	request.lists.method_count = methods->count;
	if (kobjc_warn_on(kobjc_request(DUPLICATE, &request), &request.header,
			  "duplicate a class")) {
		kobjc_storage_release(cls);
		return Nil;
	}

	kobjc_class_learn(&request.info);
	share_lists(cls, original, KOBJC_LIST_PROTOCOLS);
	share_lists(cls, original, KOBJC_LIST_PROPERTIES);
	return cls;
}

void objc_disposeClassPair(Class cls)
{
	struct kobjc_subject request = { .cls = kobjc_address(cls) };
	int error;

	if (!cls)
		return;

	error = kobjc_request(DISPOSE_PAIR, &request);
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
	if (error)
		return;

	/* A duplicate's metaclass is the original's, and has that one's name. */
	if (cls->isa->ro->name == cls->ro->name) {
		kobjc_forget_object((id)cls->isa);
		kobjc_class_retire(cls->isa);
	}
	kobjc_forget_object((id)cls);
	kobjc_class_retire(cls);
}
