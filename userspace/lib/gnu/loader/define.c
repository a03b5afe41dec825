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
#include "core/base/report.h"
#include "define.h"
#include "gnu/class/class.h"
#include "gnu/protocol/protocol.h"
#include "load.h"

static bool has_sent_name(const struct kobjc_method_list *list)
{
	for (int i = 0; list && i < list->count; i++)
		if (kobjc_name_was_sent(list->methods[i].name))
			return true;
	return false;
}

static void queue(Class cls, struct objc_category *category,
		  const struct kobjc_binary *binary)
{
	struct kobjc_definition definition = {
		.cls = cls,
		.category = category,
		.binary = binary,
		.instance_methods = category ? category->instance_methods :
					       cls->methods,
		.class_methods = category ? category->class_methods :
					    cls->isa->methods,
	};

	definition.load = kobjc_find_load(definition.class_methods);
	if (category) {
		kobjc_class_add_methods(cls, category->instance_methods);
		kobjc_class_add_methods(cls->isa, category->class_methods);
	}
	kobjc_queue_definition(&definition);
	if (definition.load)
		kobjc_queue_load(&definition);

	/* A cached answer would keep a send from ever missing. */
	if (category && kobjc_class_is(cls, KOBJC_INFO_CACHED) &&
	    (has_sent_name(category->instance_methods) ||
	     has_sent_name(category->class_methods)))
		kobjc_map_queued();
}

/* Returns whether the name is new to the class methods of @root. */
static bool enter_class_method(Class root, Method method)
{
	return !kobjc_dict_set(root->isa->method_names, method->name, method);
}

static void copy_to_metaclass(Class root, const char *name,
			      struct kobjc_method_list *instance_methods,
			      struct kobjc_method_list *class_methods,
			      const struct kobjc_binary *binary)
{
	struct kobjc_method_list *copies;
	struct objc_category *category;

	for (int i = 0; class_methods && i < class_methods->count; i++)
		enter_class_method(root, &class_methods->methods[i]);
	if (!instance_methods)
		return;

	category = kobjc_must(
		calloc(1, sizeof(*category) + sizeof(*copies) +
				  instance_methods->count *
					  sizeof(copies->methods[0])));
	copies = (struct kobjc_method_list *)(category + 1);
	for (int i = 0; i < instance_methods->count; i++)
		if (enter_class_method(root, &instance_methods->methods[i]))
			copies->methods[copies->count++] =
				instance_methods->methods[i];

	category->name = name;
	category->class_name = root->name;
	category->class_methods = copies;
	queue(root, category, binary);
}

bool kobjc_define_class(Class cls, const struct kobjc_binary *binary)
{
	if (objc_lookUpClass(cls->name))
		return false;
	kobjc_class_prepare(cls);
	kobjc_note_method_types(cls->methods);
	kobjc_note_method_types(cls->isa->methods);
	kobjc_protocols_enter(cls->protocols);
	queue(cls, NULL, binary);

	if (!cls->superclass_name) {
		cls->isa->method_names =
			kobjc_must(calloc(1, sizeof(struct kobjc_dict)));
		cls->isa->method_names->flags = KOBJC_DICT_TEXT;
		copy_to_metaclass(cls, "InstanceMethods", cls->methods,
				  cls->isa->methods, binary);
	}
	return kobjc_class_take_name(cls);
}

void kobjc_define_category(struct objc_category *category, Class cls,
			   const struct kobjc_binary *binary)
{
	kobjc_note_method_types(category->instance_methods);
	kobjc_note_method_types(category->class_methods);
	kobjc_class_add_protocols(cls, category->protocols);
	queue(cls, category, binary);

	if (cls->isa->method_names)
		copy_to_metaclass(cls, category->name,
				  category->instance_methods,
				  category->class_methods, binary);
}
