// SPDX-License-Identifier: MIT
/*
 * Typed selectors. A name has one selector for each way that it is typed. Each
 * holds the text of its name until a method cache needs the kernel's copy, so
 * making or comparing selectors never enters the kernel.
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/dict.h"
#include "core/base/report.h"
#include "core/base/vector.h"
#include "core/kernel/request.h"
#include "gnu/encoding/front-end.h"
#include "gnu/thread/lock.h"
#include "selector.h"

#define VARIANTS_PER_BLOCK 255

/* One way that a name is typed. Never freed, and read without a lock. */
struct variant {
	struct objc_selector *sel;
	struct variant *older;
};

/* One that no module has. */
struct made_selector {
	struct variant variant;
	struct objc_selector sel;
};

struct objc_selector kobjc_own_selectors[] = {
	[KOBJC_SEL_RETAIN] = { "retain", NULL },
	[KOBJC_SEL_RELEASE] = { "release", NULL },
	[KOBJC_SEL_AUTORELEASE] = { "autorelease", NULL },
	[KOBJC_SEL_COPY] = { "copyWithZone:", NULL },
	[KOBJC_SEL_MUTABLE_COPY] = { "mutableCopyWithZone:", NULL },
};

/* From each name to its newest variant. */
static struct kobjc_dict selectors = { .flags = KOBJC_DICT_OF_NAMES };

/* Lists whose types have not been entered yet. */
static struct kobjc_vector method_lists, description_lists;

/* The oldest selectors of names that the kernel is about to be given. */
static struct kobjc_vector new_names;
/* The tables of selectors that wait for those. */
static struct kobjc_vector waiting_tables;

static struct objc_selector *find_types(const struct variant *variant,
					const char *types)
{
	for (; variant; variant = variant->older)
		if (kobjc_types_match(variant->sel->types, types))
			return variant->sel;
	return NULL;
}

/* The oldest selector of a name is the first to get the kernel's copy. */
static const struct variant *oldest(const struct variant *variant)
{
	while (variant->older)
		variant = variant->older;
	return variant;
}

static void add_variant(struct variant *variant, struct objc_selector *sel)
{
	*variant =
		(struct variant){ sel, kobjc_dict_get(&selectors, sel->name) };
	kobjc_dict_set(&selectors, sel->name, variant);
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

static void set_name(const void *sel, const char *name)
{
	__atomic_store_n(&((struct objc_selector *)sel)->name, name,
			 __ATOMIC_RELEASE);
}

static bool is_made(const struct variant *variant)
{
	return variant->sel == &((const struct made_selector *)variant)->sel;
}

static void enter(struct objc_selector *sel)
{
	const struct variant *first;

	if (!find_types(kobjc_dict_get(&selectors, sel->name), sel->types))
		add_variant(alloc_variant(), sel);
	first = oldest(kobjc_dict_get(&selectors, sel->name));

	if (!kobjc_name_is_unique(first->sel->name) &&
	    (first->sel == sel || is_made(first)))
		kobjc_vector_add(&new_names, first->sel);
}

void kobjc_selectors_enter(struct objc_selector *table)
{
	for (struct objc_selector *sel = table; sel->name; sel++)
		enter(sel);
	kobjc_vector_add(&waiting_tables, table);
}

static SEL oldest_named(const char *name)
{
	return oldest(kobjc_dict_get(&selectors, name))->sel;
}

const char **kobjc_copy_new_names(uint32_t *count)
{
	const char **names = (const char **)kobjc_must(
		calloc(new_names.count + 1, sizeof(*names)));

	for (unsigned int i = 0; i < new_names.count; i++)
		names[i] = ((SEL)new_names.items[i])->name;
	*count = new_names.count;
	return names;
}

void kobjc_store_new_names(const char **names)
{
	for (unsigned int i = 0; i < new_names.count; i++)
		set_name(new_names.items[i], names[i]);
	for (unsigned int i = 0; i < waiting_tables.count; i++)
		for (SEL sel = waiting_tables.items[i]; sel->name; sel++)
			if (!kobjc_name_is_unique(sel->name))
				set_name(sel, oldest_named(sel->name)->name);

	waiting_tables.count = 0;
	free((void *)new_names.items);
	new_names = (struct kobjc_vector){};
}

bool kobjc_name_was_sent(const char *name)
{
	const struct variant *variant = kobjc_dict_get(&selectors, name);

	return variant && kobjc_name_is_unique(oldest(variant)->sel->name);
}

static const char *keep(const char *text, bool copy)
{
	return text && copy ? kobjc_must(strdup(text)) : text;
}

/* Without @copy, both strings last for good. */
static SEL intern(const char *name, const char *types, bool copy)
{
	const struct variant *variant = kobjc_dict_get(&selectors, name);
	struct objc_selector *sel = find_types(variant, types);
	struct made_selector *made;

	if (sel)
		return sel;
	made = kobjc_must(malloc(sizeof(*made)));
	made->sel.name = variant ? oldest(variant)->sel->name :
				   keep(name, copy);
	made->sel.types = keep(types, copy);
	add_variant(&made->variant, &made->sel);
	return &made->sel;
}

void kobjc_selector_make_unique(SEL sel)
{
	struct kobjc_get_selector request = { .name = kobjc_address(
						      sel->name) };
	SEL first;

	intern(sel->name, sel->types, true);
	first = oldest_named(sel->name);
	if (!kobjc_name_is_unique(first->name)) {
		kobjc_request_or_die(GET_SELECTOR, &request,
				     "register a selector");
		set_name(first, kobjc_pointer(request.selector));
	}
	set_name(sel, first->name);
}

SEL sel_registerTypedName(const char *name, const char *types)
{
	SEL sel = name ? find_types(kobjc_dict_get(&selectors, name), types) :
			 NULL;

	if (sel || !name)
		return sel;

	KOBJC_HOLD(kobjc_table_lock);
	return intern(name, types, true);
}

SEL sel_registerName(const char *name)
{
	return sel_registerTypedName(name, NULL);
}

KOBJC_EXPORT SEL sel_getUid(const char *name)
{
	return sel_registerName(name);
}

const char *sel_getName(SEL sel)
{
	return sel ? kobjc_selector_name(sel) : "<null selector>";
}

KOBJC_EXPORT const char *sel_getTypeEncoding(SEL sel)
{
	return sel ? sel->types : NULL;
}

KOBJC_EXPORT BOOL sel_isEqual(SEL a, SEL b)
{
	const char *first, *second;

	if (!a || !b)
		return a == b;
	first = kobjc_selector_name(a);
	second = kobjc_selector_name(b);
	if (kobjc_name_is_unique(first) && kobjc_name_is_unique(second))
		return first == second;
	return !strcmp(first, second);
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

/* The variants of @name, now that every method has added its own. */
static const struct variant *all_variants(const char *name)
{
	KOBJC_HOLD(kobjc_table_lock);

	for (unsigned int i = 0; i < method_lists.count; i++) {
		const struct kobjc_method_list *list = method_lists.items[i];

		for (int j = 0; j < list->count; j++)
			intern(list->methods[j].name, list->methods[j].types,
			       false);
	}
	for (unsigned int i = 0; i < description_lists.count; i++) {
		const struct kobjc_description_list *list =
			description_lists.items[i];

		for (int j = 0; j < list->count; j++)
			intern(list->descriptions[j].name,
			       list->descriptions[j].types, false);
	}
	method_lists.count = 0;
	description_lists.count = 0;
	return name ? kobjc_dict_get(&selectors, name) : NULL;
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
