// SPDX-License-Identifier: MIT
/* What the constructor of each source file does. */

#include <stdlib.h>
#include <string.h>

#include "core/kernel/startup.h"
#include "define.h"
#include "gnu/class/class.h"
#include "gnu/thread/lock.h"
#include "load.h"
#include "start.h"
#include "validate.h"
#include "wait.h"

/* The work that is left when no superclass is absent any more. */
struct round {
	/* Oldest first. */
	struct kobjc_vector modules;
	struct kobjc_vector classes_to_load;
};

KOBJC_EXPORT void (*_objc_load_callback)(Class cls,
					 struct objc_category *category);

/* Modules that wait, with all others, for some superclass. */
static struct kobjc_vector unfinished;

/* Gives the program's handler its chance, unless @module defines the class. */
static void ask_for_class(const struct kobjc_module *module, const char *name)
{
	if (!name || objc_lookUpClass(name))
		return;
	for (unsigned int i = 0; i < module->symbols->class_count; i++)
		if (!strcmp(kobjc_module_classes(module)[i]->name, name))
			return;
	objc_getClass(name);
}

static void ask_for_absent_classes(const struct kobjc_module *module)
{
	for (unsigned int i = 0; i < module->symbols->class_count; i++)
		ask_for_class(module,
			      kobjc_module_classes(module)[i]->superclass_name);
	for (unsigned int i = 0; i < module->symbols->category_count; i++)
		ask_for_class(module,
			      kobjc_module_categories(module)[i]->class_name);
}

static void add_definitions(const struct kobjc_module *module,
			    const struct kobjc_binary *binary)
{
	struct objc_category **categories = kobjc_module_categories(module);
	struct kobjc_static_objects **statics = kobjc_module_statics(module);
	const struct kobjc_symbols *symbols = module->symbols;
	Class *classes = kobjc_module_classes(module);
	struct kobjc_batch batch = {};

	kobjc_batch_add_selectors(&batch, symbols->selectors, binary);
	for (unsigned int i = 0; i < symbols->class_count; i++) {
		if (objc_lookUpClass(classes[i]->name))
			continue;
		kobjc_declare_class(classes[i]);
		kobjc_await_superclass(&batch, classes[i], binary);
	}

	/* A category that came before its class wins over the class's own. */
	for (unsigned int i = 0; i < symbols->category_count; i++)
		kobjc_await_category(&batch, categories[i], binary);
	for (unsigned int i = 0; i < symbols->class_count; i++)
		kobjc_resolve_waiters(&batch,
				      objc_lookUpClass(classes[i]->name));

	for (; statics && *statics; statics++)
		kobjc_await_statics(*statics);
	kobjc_batch_send(&batch);
}

static struct round add_module(const struct kobjc_module *module,
			       const struct kobjc_binary *binary)
{
	struct round round = {};

	KOBJC_HOLD(kobjc_table_lock);
	add_definitions(module, binary);
	kobjc_vector_add(&unfinished, module);
	if (!kobjc_superclass_is_awaited()) {
		round = (struct round){ unfinished,
					kobjc_order_loads(&unfinished) };
		unfinished = (struct kobjc_vector){};
	}
	return round;
}

static void announce(const struct kobjc_module *module)
{
	struct objc_category **categories = kobjc_module_categories(module);
	Class *classes = kobjc_module_classes(module);

	for (unsigned int i = 0; i < module->symbols->class_count; i++)
		if (_objc_load_callback &&
		    objc_lookUpClass(classes[i]->name) == classes[i])
			_objc_load_callback(classes[i], NULL);
	for (unsigned int i = 0; i < module->symbols->category_count; i++)
		if (_objc_load_callback)
			_objc_load_callback(
				objc_lookUpClass(categories[i]->class_name),
				categories[i]);
}

/*
 * No lock is held while the program's code runs. A constructor may hold the dynamic
 * loader's, which another thread's +load or +initialize may be waiting for.
 */
KOBJC_EXPORT void __objc_exec_class(const struct kobjc_module *module)
{
	const struct kobjc_binary *binary;
	struct round round;

	kobjc_start_library();
	binary = kobjc_binary_pin(module);
	kobjc_validate_module(module, binary);
	/* A program that cannot run says so at once. A host that only opens a library can ask. */
	if (binary->object.link_map && !*binary->object.link_map->l_name)
		kobjc_start_up();
	else
		kobjc_try_startup();
	if (kobjc_unknown_class_handler)
		ask_for_absent_classes(module);

	round = add_module(module, binary);
	for (unsigned int i = 0; i < round.classes_to_load.count; i++)
		kobjc_run_loads((Class)round.classes_to_load.items[i]);
	for (unsigned int i = round.modules.count; i--;)
		announce(round.modules.items[i]);
	free((void *)round.classes_to_load.items);
	free((void *)round.modules.items);
}
