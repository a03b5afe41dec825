// SPDX-License-Identifier: MIT
/*
 * Typed selectors. A name has one selector for each way that it is typed, and all
 * of them point to the only copy of that name.
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/dict.h"
#include "core/base/report.h"
#include "core/kernel/selector.h"
#include "core/kernel/startup.h"
#include "gnu/encoding/front-end.h"
#include "gnu/thread/lock.h"
#include "selector.h"

#define VARIANTS_PER_BLOCK 255

/* One way that a name is typed. Never freed, and read without a lock. */
struct variant {
	SEL sel;
	struct variant *older;
};

struct objc_selector kobjc_own_selectors[] = {
	[KOBJC_SEL_RETAIN].name = "retain",
	[KOBJC_SEL_RELEASE].name = "release",
	[KOBJC_SEL_AUTORELEASE].name = "autorelease",
	[KOBJC_SEL_COPY].name = "copyWithZone:",
	[KOBJC_SEL_MUTABLE_COPY].name = "mutableCopyWithZone:",
	[KOBJC_SEL_RESOLVE_INSTANCE_METHOD].name = "resolveInstanceMethod:",
	[KOBJC_SEL_RESOLVE_CLASS_METHOD].name = "resolveClassMethod:",
	[KOBJC_SEL_FORWARD].name = "forward::",
	[KOBJC_SEL_DOES_NOT_RECOGNIZE].name = "doesNotRecognize:",
};

/* From each name to its newest variant. */
static struct kobjc_dict selectors = { .flags = KOBJC_DICT_OF_NAMES };
/*
 * The same for methods and their descriptions, which start as selectors do. Most
 * of their names are never asked about, and so need not reach the kernel.
 */
static struct kobjc_dict declarations = { .flags = KOBJC_DICT_TEXT };
/* Lists that are not in the declarations yet. */
static struct kobjc_vector method_lists, description_lists;

static SEL find_types(const struct variant *variant, const char *types)
{
	for (; variant; variant = variant->older)
		if (kobjc_types_match(variant->sel->types, types))
			return variant->sel;
	return NULL;
}

/* There are thousands, and malloc() would double the size of each. */
static struct variant *alloc_variant(void)
{
	static struct variant *block;
	static size_t left;

	if (!left) {
		left = VARIANTS_PER_BLOCK;
		block = kobjc_must(calloc(left, sizeof(*block)));
	}
	return &block[--left];
}

/* Does nothing if @newest, the name's entry in @dict, leads to the same types. */
static void add_variant(struct kobjc_dict *dict, struct variant *newest,
			SEL sel)
{
	struct variant *variant;

	if (find_types(newest, sel->types))
		return;
	variant = alloc_variant();
	*variant = (struct variant){ sel, newest };
	kobjc_dict_set(dict, sel->name, variant);
}

static void enter(struct objc_selector *sel, const char *name,
		  struct variant *newest)
{
	kobjc_selector_set_name(sel, name);
	add_variant(&selectors, newest, sel);
}

bool kobjc_selector_enter_known(struct objc_selector *sel)
{
	struct variant *newest = kobjc_dict_get(&selectors, sel->name);

	if (newest)
		enter(sel, newest->sel->name, newest);
	return newest;
}

void kobjc_selector_enter_new(struct objc_selector *sel, const char *name)
{
	enter(sel, name, kobjc_dict_get(&selectors, name));
}

static SEL find_or_make(const char *name, const char *types)
{
	struct variant *newest = kobjc_dict_get(&selectors, name);
	SEL found = find_types(newest, types);
	struct objc_selector *made;

	if (found)
		return found;

	made = kobjc_must(malloc(sizeof(*made)));
	made->types = types ? kobjc_must(strdup(types)) : NULL;
	enter(made, newest ? newest->sel->name : kobjc_selector_named(name),
	      newest);
	return made;
}

SEL sel_registerTypedName(const char *name, const char *types)
{
	SEL sel = name ? find_types(kobjc_dict_get(&selectors, name), types) :
			 NULL;

	if (sel || !name)
		return sel;

	/* This may call exit(), whose handlers may need the lock. */
	kobjc_start_up();
	KOBJC_HOLD(kobjc_table_lock);
	return find_or_make(name, types);
}

SEL sel_registerName(const char *name)
{
	return sel_registerTypedName(name, NULL);
}

KOBJC_EXPORT SEL sel_getUid(const char *name)
{
	return sel_registerName(name);
}

uintptr_t kobjc_selector_key(SEL sel)
{
	const char *name = __atomic_load_n(&sel->name, __ATOMIC_ACQUIRE);

	if (!kobjc_is_selector(name))
		name = sel_registerTypedName(name, sel->types)->name;
	return (uintptr_t)name;
}

const char *sel_getName(SEL sel)
{
	return sel ? (const char *)kobjc_selector_key(sel) : "<null selector>";
}

KOBJC_EXPORT const char *sel_getTypeEncoding(SEL sel)
{
	return sel ? sel->types : NULL;
}

KOBJC_EXPORT BOOL sel_isEqual(SEL a, SEL b)
{
	return a == b ||
	       (a && b && kobjc_selector_key(a) == kobjc_selector_key(b));
}

void kobjc_note_method_types(const struct kobjc_method_list *list)
{
	if (list)
		kobjc_vector_add(&method_lists, list);
}

void kobjc_note_description_types(const struct kobjc_description_list *list)
{
	if (list)
		kobjc_vector_add(&description_lists, list);
}

static void declare(SEL declared)
{
	add_variant(&declarations,
		    kobjc_dict_get(&declarations, declared->name), declared);
}

static void read_noted_lists(void)
{
	for (unsigned int i = 0; i < method_lists.count; i++) {
		const struct kobjc_method_list *list = method_lists.items[i];

		for (int j = 0; j < list->count; j++)
			declare((SEL)&list->methods[j]);
	}
	for (unsigned int i = 0; i < description_lists.count; i++) {
		const struct kobjc_description_list *list =
			description_lists.items[i];

		for (int j = 0; j < list->count; j++)
			declare(&list->descriptions[j]);
	}
	method_lists.count = 0;
	description_lists.count = 0;
}

/* The variants of @name, now that every method has added its own. */
static const struct variant *all_variants(const char *name)
{
	if (!name)
		return NULL;

	kobjc_start_up();
	KOBJC_HOLD(kobjc_table_lock);
	read_noted_lists();
	for (const struct variant *each = kobjc_dict_get(&declarations, name);
	     each; each = each->older)
		find_or_make(name, each->sel->types);
	return kobjc_dict_get(&selectors, name);
}

KOBJC_EXPORT SEL *sel_copyTypedSelectorList(const char *name,
					    unsigned int *count)
{
	struct kobjc_vector result = {};

	for (const struct variant *each = all_variants(name); each;
	     each = each->older)
		kobjc_vector_add(&result, each->sel);
	return (SEL *)kobjc_vector_finish(&result, count);
}

/* NULL unless @name has exactly one selector with types. */
KOBJC_EXPORT SEL sel_getTypedSelector(const char *name)
{
	SEL typed = NULL;

	for (const struct variant *each = all_variants(name); each;
	     each = each->older) {
		if (!each->sel->types)
			continue;
		if (typed)
			return NULL;
		typed = each->sel;
	}
	return typed;
}
