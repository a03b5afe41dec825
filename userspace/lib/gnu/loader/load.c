// SPDX-License-Identifier: MIT
/*
 * +load. The kernel keeps the calls and hands them out. It is only told which
 * class comes next, so that programs see the order that GCC's runtime has.
 *
 * The new modules' classes, and the classes of their categories, form a tree
 * with their ancestors. It is built newest module first, and each class goes in
 * front of its siblings. A walk then takes each class before its subclasses.
 */

#include "core/dispatch/change.h"
#include "core/kernel/request.h"
#include "gnu/class/class.h"
#include "gnu/class/selector.h"
#include "load.h"

static void add_to_tree(Class *roots, Class cls)
{
	while (cls && !kobjc_class_is(cls, KOBJC_INFO_LOADING)) {
		Class parent = cls->superclass;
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

static void take_tree_apart(Class cls, struct kobjc_vector *order)
{
	for (; cls; cls = cls->next_sibling) {
		if (kobjc_class_is(cls, KOBJC_INFO_HAS_LOAD))
			kobjc_vector_add(order, cls);
		take_tree_apart(cls->first_child, order);
		cls->first_child = NULL;
		kobjc_class_unmark(cls,
				   KOBJC_INFO_LOADING | KOBJC_INFO_HAS_LOAD);
	}
}

struct kobjc_vector kobjc_order_loads(const struct kobjc_vector *modules)
{
	struct kobjc_vector order = {};
	Class roots = NULL;

	for (unsigned int i = modules->count; i--;)
		add_module(&roots, modules->items[i]);
	take_tree_apart(roots, &order);
	return order;
}

static bool send(struct kobjc_load *request, uint32_t flag)
{
	request->header.flags = flag;
	kobjc_request_or_die(LOAD, request, "run a +load method");
	return request->imp;
}

/* A +load may open a bundle, whose own then run before it returns. */
void kobjc_run_loads(Class cls)
{
	struct kobjc_load request = { .cls = kobjc_address(cls) };

	while (send(&request, KOBJC_LOAD_BEGIN)) {
		kobjc_call_load(&request,
				sel_registerTypedName("load", "v16@0:8"));
		send(&request, KOBJC_LOAD_END);
	}
}
