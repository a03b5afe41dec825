// SPDX-License-Identifier: MIT
/*
 * Running +load methods, in the order that programs see under GCC's runtime.
 *
 * The new modules' classes, and the classes of their categories, form a tree
 * with their ancestors. It is built newest module first, and each class goes in
 * front of its siblings. A walk then takes each class before its subclasses:
 * first its own +load, then those of its categories as they were attached.
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/options.h"
#include "core/base/report.h"
#include "core/kernel/request.h"
#include "gnu/class/class.h"
#include "gnu/thread/lock.h"
#include "load.h"

struct kobjc_load_call {
	struct kobjc_load_call *next;
	struct kobjc_definition definition;
};

static bool has_calls;

Method kobjc_find_load(struct kobjc_method_list *class_methods)
{
	for (int i = 0; class_methods && i < class_methods->count; i++)
		if (!strcmp(class_methods->methods[i].name, "load"))
			return &class_methods->methods[i];
	return NULL;
}

void kobjc_queue_load(const struct kobjc_definition *definition)
{
	struct kobjc_load_call *call = kobjc_must(malloc(sizeof(*call)));
	struct kobjc_load_call **link = &definition->cls->isa->loads;

	*call = (struct kobjc_load_call){ .definition = *definition };
	while (*link)
		link = &(*link)->next;
	*link = call;
	has_calls = true;
}

static void add_to_tree(Class *roots, Class cls)
{
	while (cls && !kobjc_class_is(cls, KOBJC_INFO_LOADING)) {
		Class parent = class_getSuperclass(cls);
		Class *siblings = parent ? &parent->first_child : roots;

		kobjc_class_mark(cls, KOBJC_INFO_LOADING);
		cls->next_sibling = *siblings;
		*siblings = cls;
		cls = parent;
	}
}

static void add_module(Class *roots, const struct kobjc_module *module)
{
	struct objc_category **categories = kobjc_module_categories(module);
	Class *classes = kobjc_module_classes(module);

	for (unsigned int i = 0; i < module->symbols->class_count; i++)
		add_to_tree(roots, objc_lookUpClass(classes[i]->name));
	for (unsigned int i = 0; i < module->symbols->category_count; i++)
		add_to_tree(roots, objc_lookUpClass(categories[i]->class_name));
}

/* Takes the tree apart, and moves its calls to @end. Returns the new end. */
static struct kobjc_load_call **take_calls(Class cls,
					   struct kobjc_load_call **end)
{
	for (; cls; cls = cls->next_sibling) {
		*end = cls->isa->loads;
		cls->isa->loads = NULL;
		while (*end)
			end = &(*end)->next;

		end = take_calls(cls->first_child, end);
		cls->first_child = NULL;
		kobjc_class_unmark(cls, KOBJC_INFO_LOADING);
	}
	return end;
}

static void report_call(const struct kobjc_definition *definition)
{
	if (definition->category)
		kobjc_report("LOAD: +[%s(%s) load]", definition->cls->name,
			     definition->category->name);
	else
		kobjc_report("LOAD: +[%s load]", definition->cls->name);
}

static void make_call(const struct kobjc_definition *definition)
{
	struct kobjc_load request = {
		.header.flags = KOBJC_LOAD_BEGIN,
		.cls = kobjc_address(definition->cls),
		.category = kobjc_address(definition->category),
	};

	kobjc_prepare_request(definition->cls, NULL);
	kobjc_request_or_die(LOAD, &request, "run a +load method");
	if (kobjc_options[KOBJC_PRINT_LOAD_METHODS])
		report_call(definition);

	((IMP)request.imp)((id)definition->cls,
			   sel_registerTypedName("load",
						 definition->load->types));

	request.header.flags = KOBJC_LOAD_END;
	kobjc_request_or_die(LOAD, &request, "run a +load method");
}

/* A +load may open a bundle, whose own then run before it returns. */
void kobjc_run_loads(const struct kobjc_vector *modules)
{
	struct kobjc_load_call *calls = NULL, *next;
	Class roots = NULL;

	if (!has_calls)
		return;
	has_calls = false;
	for (unsigned int i = modules->count; i--;)
		add_module(&roots, modules->items[i]);
	take_calls(roots, &calls);

	for (; calls; calls = next) {
		next = calls->next;
		make_call(&calls->definition);
		free(calls);
	}
}
