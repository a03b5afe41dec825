/* SPDX-License-Identifier: MIT */
/* Makes, at run time, what a compiler would emit for one source file. */
#ifndef TESTS_GNU_MODULES_H
#define TESTS_GNU_MODULES_H

#include "gnu/abi/abi.h"
#include "transcript.h"

/* GCC's headers have other definitions of the types in abi.h. */
void __objc_exec_class(struct kobjc_module *module);
Class objc_getClass(const char *name);
const char *class_getName(Class cls);
SEL sel_registerName(const char *name);
IMP objc_msg_lookup(id receiver, SEL sel);
extern void (*_objc_load_callback)(Class cls, struct objc_category *category);

#define MAX_DEFINITIONS 32

static inline struct kobjc_module *new_module(void)
{
	struct kobjc_module *module = malloc(sizeof(*module));

	*module = (struct kobjc_module){
		.version = KOBJC_MODULE_VERSION,
		.size = sizeof(*module),
		.source = "",
		.symbols = calloc(1, sizeof(struct kobjc_symbols) +
					     MAX_DEFINITIONS * sizeof(void *)),
	};
	return module;
}

/* There is room for two. */
static inline void add_method(struct kobjc_method_list **list, const char *name,
			      void *imp)
{
	if (!*list)
		*list = calloc(1,
			       sizeof(**list) + 2 * sizeof(struct objc_method));
	(*list)->methods[(*list)->count++] =
		(struct objc_method){ name, "v16@0:8", (IMP)imp };
}

/* All of a module's classes must be added before its categories. */
static inline Class add_class(struct kobjc_module *module, const char *name,
			      const char *superclass)
{
	Class cls = calloc(2, sizeof(*cls)), meta = cls + 1;

	*cls = (struct objc_class){ .isa = meta,
				    .superclass_name = superclass,
				    .name = name,
				    .info = KOBJC_INFO_CLASS,
				    .instance_size = sizeof(Class) };
	*meta = (struct objc_class){ .superclass_name = superclass,
				     .name = name,
				     .info = KOBJC_INFO_META,
				     .instance_size = sizeof(*meta) };
	module->symbols->definitions[module->symbols->class_count++] = cls;
	return cls;
}

static inline struct objc_category *
add_category(struct kobjc_module *module, const char *name, const char *cls)
{
	struct objc_category *category = calloc(1, sizeof(*category));

	category->name = name;
	category->class_name = cls;
	kobjc_module_categories(module)[module->symbols->category_count++] =
		category;
	return category;
}

#endif /* TESTS_GNU_MODULES_H */
