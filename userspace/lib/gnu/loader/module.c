// SPDX-License-Identifier: MIT
/* What the constructor of each source file does. */

#include <stdlib.h>

#include "core/base/exclusive.h"
#include "core/base/options.h"
#include "core/kernel/fork.h"
#include "core/kernel/startup.h"
#include "define.h"
#include "gnu/class/class.h"
#include "gnu/object/zombie.h"
#include "gnu/send/lookup.h"
#include "gnu/thread/lock.h"
#include "load.h"
#include "validate.h"
#include "wait.h"

/* It also tells this library from GCC's: see kernel/exclusive.c. */
KOBJC_EXPORT const int kobjc_module_version = KOBJC_MODULE_VERSION;

KOBJC_EXPORT void (*_objc_load_callback)(Class cls,
					 struct objc_category *category);

/* Modules that wait, with all others, for some superclass. Oldest first. */
static struct kobjc_vector unfinished;

static void add_module(const struct kobjc_module *module,
		       const struct kobjc_binary *binary)
{
	struct objc_category **categories = kobjc_module_categories(module);
	struct kobjc_static_objects **statics = kobjc_module_statics(module);
	const struct kobjc_symbols *symbols = module->symbols;
	Class *classes = kobjc_module_classes(module);

	KOBJC_HOLD(kobjc_table_lock);
	kobjc_queue_selectors(symbols->selectors, binary);
	for (unsigned int i = 0; i < symbols->class_count; i++)
		if (kobjc_define_class(classes[i], binary))
			kobjc_await_superclass(classes[i]);

	/* A category that came before its class wins over the class's own. */
	for (unsigned int i = 0; i < symbols->category_count; i++)
		kobjc_await_category(categories[i], binary);
	for (unsigned int i = 0; i < symbols->class_count; i++)
		kobjc_class_has_come(objc_lookUpClass(classes[i]->name));

	for (; statics && *statics; statics++)
		kobjc_await_statics(*statics);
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

static void finish_modules(void)
{
	/* What runs from here may load more. */
	struct kobjc_vector modules = unfinished;

	unfinished = (struct kobjc_vector){};
	kobjc_run_loads(&modules);
	for (unsigned int i = modules.count; i--;)
		announce(modules.items[i]);
	free((void *)modules.items);
}

static const char *class_name(void *cls)
{
	return class_getName(cls);
}

static void start_library(void)
{
	/* No ivar ever slides, and a root class has no +initialize for free. */
	kobjc_front_end = (struct kobjc_front_end){
		.miss_imp = KOBJC_MISS_MARKER,
		.forward_imp = KOBJC_FORWARD_MARKER,
		.nop_imp = KOBJC_FORWARD_MARKER,
		.class_name = class_name,
		.set_table = kobjc_take_table,
	};
	kobjc_refuse_other_front_end();
	kobjc_read_options();
	if (kobjc_keeps_zombies())
		kobjc_start_zombies();
	kobjc_defer_startup(NULL);
	kobjc_watch_forks();
	kobjc_guard_locks_across_fork();
}

KOBJC_EXPORT void __objc_exec_class(const struct kobjc_module *module)
{
	const struct kobjc_binary *binary;

	/* The library's own module comes first. */
	if (!kobjc_object_class)
		start_library();

	KOBJC_HOLD_RUNTIME(true);
	binary = kobjc_binary_keep(module);
	kobjc_validate_module(module, binary);
	/* A program that cannot run should say so before it does anything. */
	if (binary->is_executable)
		kobjc_start_up();
	add_module(module, binary);

	kobjc_vector_add(&unfinished, module);
	if (!kobjc_superclass_is_awaited())
		finish_modules();
}
