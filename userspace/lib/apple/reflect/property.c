// SPDX-License-Identifier: MIT
/* The properties of classes. The kernel keeps each class's lists in order. */
#include "property.h"

#include <stdlib.h>
#include <string.h>

#include "class.h"
#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/storage.h"
#include "core/kernel/list.h"
#include "core/kernel/memo.h"

/* The key is on the stack, since a signal handler cannot allocate. */
#define MAX_MEMOIZED_NAME 256

const char *property_getName(objc_property_t property)
{
	return property ? property->name : NULL;
}

objc_property_t kobjc_find_property(struct kobjc_property_list *list,
				    const char *name)
{
	for (uint32_t i = 0; list && i < list->count; i++)
		if (!strcmp(list->properties[i].name, name))
			return &list->properties[i];
	return NULL;
}

void kobjc_collect_properties(struct kobjc_vector *result,
			      const struct kobjc_property_list *list)
{
	for (uint32_t i = 0; list && i < list->count; i++)
		kobjc_vector_add(result, &list->properties[i]);
}

static objc_property_t find_own_property(Class cls, const char *name)
{
	objc_property_t property = NULL;
	struct kobjc_list_view lists;

	kobjc_open_list(&lists, KOBJC_LIST_PROPERTIES, cls);
	for (unsigned int i = 0; i < lists.count && !property; i++)
		property = kobjc_find_property(lists.items[i], name);
	kobjc_close_list(&lists);
	return property;
}

/* Starts at *@owner, which it leaves at the class that has the property. */
static objc_property_t find_property(Class *owner, const char *name)
{
	for (; *owner; *owner = class_getSuperclass(*owner)) {
		objc_property_t property = find_own_property(*owner, name);

		if (property)
			return property;
	}
	return NULL;
}

objc_property_t class_getProperty(Class cls, const char *name)
{
	struct {
		Class cls;
		char name[MAX_MEMOIZED_NAME];
	} key;
	struct kobjc_memo_query query = { .memo = KOBJC_MEMO_PROPERTY,
					  .key = &key };
	void *property;
	size_t length;

	if (!cls || !name)
		return NULL;
	length = strlen(name);
	if (length > sizeof(key.name))
		return find_property(&cls, name);
	query.key_size = offsetof(__typeof__(key), name) + length;
	key.cls = cls;
	mempcpy(key.name, name, length);

	if (!kobjc_memo_get_about(&query, (uintptr_t)cls, KOBJC_CHANGED_LISTS,
				  &property)) {
		property = find_property(&cls, name);
		kobjc_memo_put(&query, property);
	}
	return property;
}

objc_property_t *class_copyPropertyList(Class cls, unsigned int *count)
{
	void **lists = kobjc_copy_list(KOBJC_LIST_PROPERTIES, cls, NULL);
	struct kobjc_vector result = {};

	for (void **list = lists; list && *list; list++)
		kobjc_collect_properties(&result, *list);
	free(lists);
	return kobjc_vector_finish(&result, count);
}

/* Returns false, having said why, if the kernel refuses. */
static bool add_property(Class cls, const char *name, const char *attributes)
{
	size_t name_size = strlen(name) + 1, size = strlen(attributes) + 1;
	struct kobjc_property_list *list = kobjc_storage_alloc(
		sizeof(*list) + sizeof(list->properties[0]) + name_size + size);
	char *text = (char *)&list->properties[1];

	list->entry_size = sizeof(list->properties[0]);
	list->count = 1;
	list->properties[0].name = memcpy(text, name, name_size);
	list->properties[0].attributes =
		memcpy(text + name_size, attributes, size);
	return kobjc_class_give_list(cls, KOBJC_LIST_PROPERTIES, list);
}

BOOL class_addProperty(Class cls, const char *name,
		       const objc_property_attribute_t *attributes,
		       unsigned int count)
{
	Class owner = cls;
	bool is_added;
	char *text;

	if (!cls || !name || !kobjc_class_try_realize(cls))
		return NO;

	KOBJC_HOLD(kobjc_edit_lock);
	if (find_property(&owner, name))
		return NO;
	text = kobjc_join_attributes(attributes, count);
	is_added = add_property(cls, name, text);
	free(text);
	return is_added;
}

/* The old string stays as long as its class: a reader may still have it. */
void class_replaceProperty(Class cls, const char *name,
			   const objc_property_attribute_t *attributes,
			   unsigned int count)
{
	objc_property_t property;
	Class owner = cls;
	char *text;

	if (!cls || !name)
		return;

	KOBJC_HOLD(kobjc_edit_lock);
	text = kobjc_join_attributes(attributes, count);
	property = find_property(&owner, name);
	if (!property && !add_property(cls, name, text))
		abort();
	if (property && strcmp(property->attributes, text) != 0)
		__atomic_store_n(&property->attributes,
				 kobjc_class_strdup(owner, text),
				 __ATOMIC_RELEASE);
	free(text);
}
