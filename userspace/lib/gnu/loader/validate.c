// SPDX-License-Identifier: MIT
/* Checking what the compiler has emitted, before anything follows a pointer. */

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/report.h"
#include "validate.h"

#define MAX_LIST_LENGTH 65536
/* Deeper than this, protocols must be inheriting from each other. */
#define MAX_PROTOCOL_DEPTH 1024

static const char *name_of(const struct kobjc_binary *binary)
{
	return *binary->path ? binary->path : "a module made at run time";
}

static void require(const struct kobjc_binary *binary, bool holds,
		    const char *what)
{
	if (!holds)
		kobjc_fatal("%s has malformed Objective-C metadata: bad %s",
			    name_of(binary), what);
}

/* Nearly all pointers stay inside the binary, and cost no system call. */
static void require_mapped(const struct kobjc_binary *binary,
			   const void *pointer, const char *what)
{
	if (!kobjc_binary_contains(binary, pointer))
		require(binary,
			!msync((void *)((uintptr_t)pointer & -getpagesize()), 1,
			       MS_ASYNC),
			what);
}

/* @count entries of @size bytes, each of which starts with a name and types. */
static void check_entries(const struct kobjc_binary *binary, const void *first,
			  int count, size_t size, const char *what)
{
	require(binary, count >= 0 && count <= MAX_LIST_LENGTH, what);
	for (const char *at = first; count--; at += size) {
		const struct objc_selector *entry = (const void *)at;

		require_mapped(binary, at + size - 1, what);
		require_mapped(binary, entry->name, what);
		if (entry->types)
			require_mapped(binary, entry->types, what);
	}
}

static void check_methods(const struct kobjc_binary *binary,
			  const struct kobjc_method_list *list)
{
	if (!list)
		return;
	require_mapped(binary, list, "method list");
	check_entries(binary, list->methods, list->count,
		      sizeof(list->methods[0]), "method list");
}

static void check_descriptions(const struct kobjc_binary *binary,
			       const struct kobjc_description_list *list)
{
	if (!list)
		return;
	require_mapped(binary, list, "protocol");
	check_entries(binary, list->descriptions, list->count,
		      sizeof(list->descriptions[0]), "protocol");
}

static void check_protocols(const struct kobjc_binary *binary,
			    const struct kobjc_protocol_list *list, int depth);

static void check_protocol(const struct kobjc_binary *binary,
			   const struct kobjc_protocol *protocol, int depth)
{
	uintptr_t version;

	require_mapped(binary, protocol, "protocol");
	version = (uintptr_t)protocol->isa;
	/* An address shows that the runtime has seen it. */
	if (version > (uintptr_t)getpagesize())
		return;
	if (version != KOBJC_PROTOCOL_VERSION)
		kobjc_fatal(
			"%s has a protocol of version %lu, and libobjc.so.4 reads version %d",
			name_of(binary), version, KOBJC_PROTOCOL_VERSION);
	require_mapped(binary, protocol->name, "protocol");
	check_descriptions(binary, protocol->instance_methods);
	check_descriptions(binary, protocol->class_methods);
	check_protocols(binary, protocol->protocols, depth + 1);
}

static void check_protocols(const struct kobjc_binary *binary,
			    const struct kobjc_protocol_list *list, int depth)
{
	if (!list)
		return;
	require_mapped(binary, list, "protocol list");
	require(binary,
		depth < MAX_PROTOCOL_DEPTH && list->count <= MAX_LIST_LENGTH,
		"protocol list");
	for (size_t i = 0; i < list->count; i++) {
		require_mapped(binary, &list->protocols[i], "protocol list");
		check_protocol(binary, list->protocols[i], depth);
	}
}

static void check_half(const struct kobjc_binary *binary, Class half,
		       unsigned long kind, const char *what)
{
	require_mapped(binary, half, what);
	require_mapped(binary, &half->peer, what);
	require(binary,
		(half->info & (KOBJC_INFO_CLASS | KOBJC_INFO_META)) == kind &&
			half->instance_size >= 0,
		what);
	require_mapped(binary, half->name, "class name");
	check_methods(binary, half->methods);
	check_protocols(binary, half->protocols, 0);
	if (half->ivars) {
		require_mapped(binary, half->ivars, "ivar list");
		require(binary,
			half->ivars->count >= 0 &&
				half->ivars->count <= MAX_LIST_LENGTH,
			"ivar list");
	}
}

static void check_class(const struct kobjc_binary *binary, Class cls)
{
	check_half(binary, cls, KOBJC_INFO_CLASS, "class");
	check_half(binary, cls->isa, KOBJC_INFO_META, "metaclass");
	if (cls->superclass_name)
		require_mapped(binary, cls->superclass_name, "superclass name");
}

static void check_category(const struct kobjc_binary *binary,
			   const struct objc_category *category)
{
	require_mapped(binary, category, "category");
	require_mapped(binary, category->name, "category name");
	require_mapped(binary, category->class_name, "category's class name");
	check_methods(binary, category->instance_methods);
	check_methods(binary, category->class_methods);
	check_protocols(binary, category->protocols, 0);
}

static void check_selectors(const struct kobjc_binary *binary,
			    const struct objc_selector *sel)
{
	for (; sel; sel++) {
		require_mapped(binary, sel, "selector table");
		if (!sel->name)
			break;
		check_entries(binary, sel, 1, sizeof(*sel), "selector");
	}
}

static void check_statics(const struct kobjc_binary *binary,
			  struct kobjc_static_objects *const *lists)
{
	const char *what = "list of constant objects";

	for (; lists; lists++) {
		require_mapped(binary, (const void *)lists, what);
		if (!*lists)
			break;
		require_mapped(binary, *lists, what);
		require_mapped(binary, (*lists)->class_name, what);
		for (id *object = (*lists)->objects; *object; object++) {
			require_mapped(binary, *object, what);
			if (!strcmp((*lists)->class_name, "Protocol"))
				check_protocol(binary, (void *)*object, 0);
		}
	}
}

void kobjc_validate_module(const struct kobjc_module *module,
			   const struct kobjc_binary *binary)
{
	const struct kobjc_symbols *symbols;

	require_mapped(binary, module, "module");
	if (module->version != KOBJC_MODULE_VERSION)
		kobjc_fatal(
			"%s has Objective-C metadata of version %lu, and libobjc.so.4 reads version %d; build it with gcc, or with clang -fobjc-runtime=gcc",
			name_of(binary), module->version, KOBJC_MODULE_VERSION);
	require(binary, module->size == sizeof(*module), "module size");

	symbols = module->symbols;
	require_mapped(binary, symbols, "symbol table");
	require_mapped(
		binary,
		(const void *)&symbols->definitions[symbols->class_count +
						    symbols->category_count],
		"symbol table");
	check_selectors(binary, symbols->selectors);
	for (unsigned int i = 0; i < symbols->class_count; i++)
		check_class(binary, kobjc_module_classes(module)[i]);
	for (unsigned int i = 0; i < symbols->category_count; i++)
		check_category(binary, kobjc_module_categories(module)[i]);
	check_statics(binary, kobjc_module_statics(module));
}
