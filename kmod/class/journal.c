// SPDX-License-Identifier: GPL-2.0-only
/*
 * What goes into the arena's journal. The process knows no more of an answer
 * than which class it asked, so a change is entered for each class that
 * inherits it. If those are many, it is entered once for all classes.
 */

#include "base/runtime.h"
#include "journal.h"

void kobjc_journal_all(struct kobjc_runtime *rt)
{
	kobjc_arena_journal(rt, KOBJC_CHANGED_ALL, KOBJC_CHANGED_ALL);
}

static bool is_small_tree(const struct kobjc_class *top)
{
	const struct kobjc_class *cls = top;
	unsigned int count;

	for (count = 0; cls && count < KOBJC_MAX_JOURNALED_CLASSES; count++)
		cls = kobjc_subtree_next(top, cls);
	return !cls;
}

/* @subject has changed for the realized class @top and its descendants. */
void kobjc_journal_tree(struct kobjc_runtime *rt, struct kobjc_class *top,
			u64 subject)
{
	struct kobjc_class *cls;

	if (!is_small_tree(top)) {
		kobjc_arena_journal(rt, KOBJC_CHANGED_ALL, subject);
		return;
	}
	for (cls = top; cls; cls = kobjc_subtree_next(top, cls))
		kobjc_arena_journal(rt, cls->address, subject);
}

/* @method is new, or has a new IMP. */
void kobjc_journal_method(struct kobjc_runtime *rt,
			  struct kobjc_method_ref method)
{
	u32 sel = method.entry->sel;

	/* A resolver has a say in other selectors, and in other classes. */
	if (sel == rt->selectors.resolve_class_method ||
	    sel == rt->selectors.resolve_instance_method) {
		kobjc_journal_all(rt);
		return;
	}
	kobjc_journal_tree(rt, method.list->cls,
			   kobjc_selector_address(rt, sel));
	kobjc_arena_journal(rt, KOBJC_CHANGED_ALL,
			    kobjc_method_address(method));
}

/* Categories are about to be attached to the realized class @cls. */
void kobjc_journal_categories(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	const struct kobjc_selectors *known = &rt->selectors;
	struct kobjc_extension *extension;

	list_for_each_entry(extension, &cls->unattached, node) {
		const struct kobjc_lists *lists = &extension->lists;

		if (kobjc_lists_search(lists, known->resolve_class_method)
			    .entry ||
		    kobjc_lists_search(lists, known->resolve_instance_method)
			    .entry) {
			kobjc_journal_all(rt);
			return;
		}
		cond_resched();
	}
	kobjc_journal_tree(rt, cls, KOBJC_CHANGED_ALL);
}

/* @cls is about to go, and its address and its methods' may be used again. */
void kobjc_journal_removal(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_lists *lists = NULL;
	u32 i;

	kobjc_arena_journal(rt, cls->address, KOBJC_CHANGED_ALL);
	while ((lists = kobjc_class_next_lists(cls, lists)))
		for (i = 0; i < lists->method_count; i++)
			kobjc_arena_journal(
				rt, KOBJC_CHANGED_ALL,
				lists->method_array +
					i * sizeof(struct kobjc_method));
}
