// SPDX-License-Identifier: MIT
/* Copies of classes. */

#include <stdlib.h>
#include <string.h>

#include "apple/object/metaclass.h"
#include "apple/send/send.h"
#include "class.h"
#include "core/base/dict.h"
#include "core/base/lock.h"
#include "core/base/storage.h"
#include "core/base/vector.h"
#include "core/kernel/list.h"
#include "core/kernel/request.h"
#include "duplicate.h"

/* Each is its own key and value. Under kobjc_tree_lock. */
static struct kobjc_dict duplicates;

static void list_duplicate(Class cls, bool exists)
{
	KOBJC_HOLD(kobjc_tree_lock);
	kobjc_dict_set(&duplicates, cls, exists ? cls : NULL);
}

void kobjc_unlist_duplicate(Class cls)
{
	list_duplicate(cls, false);
}

Class *kobjc_copy_duplicates(void)
{
	struct kobjc_vector result = {};

	KOBJC_HOLD(kobjc_tree_lock);
	for (size_t cursor = 0, i = 0; i < duplicates.count; i++)
		kobjc_vector_add(&result,
				 kobjc_dict_next(&duplicates, &cursor));
	return kobjc_vector_finish(&result, NULL);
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

static bool share_lists(Class cls, Class original, enum kobjc_list_kind kind)
{
	unsigned int count;
	void **lists = kobjc_copy_list(kind, original, &count);

	/* Each goes in front of those before it. */
	while (count && kobjc_class_add_list(cls, kind, lists[count - 1]))
		count--;
	free((void *)lists);
	return !count;
}

/* It can be found by name as soon as the kernel has it, so it is whole first. */
static Class copy_class(Class original, const char *name, size_t extra_bytes)
{
	Class cls = kobjc_storage_alloc_with(sizeof(struct objc_class),
					     extra_bytes);

	kobjc_storage_give(cls, cls);
	cls->isa = kobjc_own_metaclass(original);
	cls->superclass = class_getSuperclass(original);
	cls->table = &_objc_empty_cache;
	cls->ro = kobjc_class_calloc(cls, sizeof(*cls->ro));
	*cls->ro = *original->ro;
	cls->ro->flags |= KOBJC_RO_ALLOCATED | KOBJC_RO_DUPLICATE;
	cls->ro->name = kobjc_class_strdup(cls, name);
	cls->ro->methods = copy_methods(original);
	kobjc_storage_give(cls->ro->methods, cls);
	return cls;
}

Class objc_duplicateClass(Class original, const char *name, size_t extra_bytes)
{
	struct kobjc_duplicate request = {
		.original = kobjc_address(original),
		.name = kobjc_address(name),
	};
	Class cls;

	/* This makes the original's ro record final. */
	if (!original || !name || !kobjc_class_try_realize(original))
		return Nil;

	cls = copy_class(original, name, extra_bytes);
	request.cls = kobjc_address(cls);
	request.lists.methods = kobjc_address(cls->ro->methods->methods);
	request.lists.method_count = cls->ro->methods->count;
	if (kobjc_warn_on(kobjc_request(DUPLICATE, &request), &request.header,
			  "duplicate a class")) {
		kobjc_storage_release(cls);
		return Nil;
	}

	kobjc_class_learn(&request.info);
	if (!share_lists(cls, original, KOBJC_LIST_PROTOCOLS) ||
	    !share_lists(cls, original, KOBJC_LIST_PROPERTIES)) {
		struct kobjc_subject undo = { .cls = request.cls };

		if (!kobjc_request(DISPOSE_PAIR, &undo))
			kobjc_class_retire(cls);
		return Nil;
	}
	list_duplicate(cls, true);
	kobjc_set_metaclass(cls, object_getClass((id)original));
	return cls;
}
