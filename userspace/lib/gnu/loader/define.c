// SPDX-License-Identifier: MIT
/*
 * Adding classes and categories.
 *
 * Under GCC's runtime a root class's metaclass does not inherit from the root
 * class. It is given a copy of each instance method that it lacks, which later
 * changes to the original do not reach. The kernel gets those as a category.
 */

#include <stdlib.h>

#include "core/base/dict.h"
#include "define.h"
#include "gnu/class/class.h"
#include "gnu/protocol/protocol.h"

bool kobjc_note_class_method(Class meta, Method method)
{
	return !meta->method_names ||
	       !kobjc_dict_set(meta->method_names, method->name, method);
}

/* @source has the methods that @root has just gained. */
static void copy_to_metaclass(struct kobjc_batch *batch,
			      const struct objc_category *source, Class root,
			      const struct kobjc_binary *binary)
{
	struct kobjc_method_list *list = source->class_methods, *copies;
	struct objc_category *category;

	for (int i = 0; list && i < list->count; i++)
		kobjc_note_class_method(root->peer, &list->methods[i]);
	list = source->instance_methods;
	if (!list)
		return;

	category = kobjc_must(
		calloc(1, sizeof(*category) + sizeof(*copies) +
				  list->count * sizeof(list->methods[0])));
	copies = (struct kobjc_method_list *)(category + 1);
	for (int i = 0; i < list->count; i++)
		if (kobjc_note_class_method(root->peer, &list->methods[i]))
			copies->methods[copies->count++] = list->methods[i];

	category->name = source->name;
	category->class_name = root->name;
	category->class_methods = copies;
	kobjc_batch_add_category(batch, category, root, binary);
}

void kobjc_declare_class(Class cls)
{
	kobjc_class_prepare(cls);
	kobjc_note_method_types(cls->methods);
	kobjc_note_method_types(cls->peer->methods);
	kobjc_protocols_enter(cls->protocols);
	kobjc_class_take_name(cls);
}

void kobjc_define_class(struct kobjc_batch *batch, Class cls, Class superclass,
			const struct kobjc_binary *binary)
{
	const struct objc_category own = {
		.name = "InstanceMethods",
		.instance_methods = cls->methods,
		.class_methods = cls->peer->methods,
	};

	kobjc_class_link(cls, superclass);
	kobjc_batch_add_class(batch, cls, binary);
	if (superclass)
		return;

	cls->peer->method_names =
		kobjc_must(calloc(1, sizeof(struct kobjc_dict)));
	cls->peer->method_names->flags = KOBJC_DICT_TEXT;
	copy_to_metaclass(batch, &own, cls, binary);
}

void kobjc_define_category(struct kobjc_batch *batch,
			   struct objc_category *category, Class cls,
			   const struct kobjc_binary *binary)
{
	kobjc_note_method_types(category->instance_methods);
	kobjc_note_method_types(category->class_methods);
	kobjc_class_add_protocols(cls, category->protocols);
	kobjc_batch_add_category(batch, category, cls, binary);
	if (cls->peer->method_names)
		copy_to_metaclass(batch, category, cls, binary);
}
