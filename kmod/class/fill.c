// SPDX-License-Identifier: GPL-2.0-only
/*
 * Entering the kernel costs far more than a bucket does, so a miss also caches
 * the methods likely to be sent next: those that come from the same class as
 * the one that missed, and whose selectors the program names. Where there are
 * too many of those for one batch, most would go unused, and none is cached.
 */

#include <linux/bitmap.h>

#include "cache.h"
#include "fill.h"

/* Puts selectors in rt->fill after the first. Returns how many it then holds. */
static unsigned int choose(struct kobjc_runtime *rt,
			   struct kobjc_class *provider)
{
	struct kobjc_lists *lists = NULL;
	unsigned int count = 1;

	while ((lists = kobjc_class_next_lists(provider, lists))) {
		u32 i;

		for (i = 0; i < lists->method_count; i++) {
			u32 sel = lists->methods->entries[i].sel;
			u64 key = rt->arena.base + sel;

			/* +initialize has a search of its own, and runs once. */
			if (key == rt->fill[0].selector ||
			    sel == rt->selectors.initialize ||
			    !kobjc_selector_has(rt, sel, KOBJC_MARK_REFERENCED))
				continue;
			if (count == KOBJC_MAX_FILL)
				return 1;
			rt->fill[count++].selector = key;
		}
	}
	return count;
}

/* Settles those @pending entries of rt->fill for which @lists has a method. */
static void take_imps(struct kobjc_runtime *rt, const struct kobjc_lists *lists,
		      unsigned long *pending)
{
	unsigned int i;

	for_each_set_bit(i, pending, KOBJC_MAX_FILL) {
		u32 sel = rt->fill[i].selector - rt->arena.base;
		struct kobjc_method_ref method = kobjc_lists_search(lists, sel);

		if (method.entry) {
			rt->fill[i].imp = method.entry->imp;
			__clear_bit(i, pending);
		}
	}
}

/*
 * Finds the IMPs of the chosen selectors, all in one walk. It ends at their
 * provider at the latest. Returns how many entries of rt->fill are complete.
 */
static unsigned int search(struct kobjc_runtime *rt, struct kobjc_class *cls,
			   unsigned int count)
{
	DECLARE_BITMAP(pending, KOBJC_MAX_FILL) = {};

	bitmap_set(pending, 1, count - 1);
	for (; !bitmap_empty(pending, KOBJC_MAX_FILL); cls = cls->rw->super) {
		struct kobjc_lists *lists = NULL;

		if (kobjc_yield())
			return 1;
		while ((lists = kobjc_class_next_lists(cls, lists)))
			take_imps(rt, lists, pending);
	}
	return count;
}

/*
 * Caches @imp under @key for @cls, with other methods of @provider unless that
 * is NULL. The search and the fill are under one hold of the lock, so nothing
 * stale is cached after a flush. Returns the size of the batch.
 */
unsigned int kobjc_fill(struct kobjc_runtime *rt, struct kobjc_class *cls,
			u64 key, u64 imp, struct kobjc_class *provider)
{
	unsigned int count;

	lockdep_assert_held(&rt->lock);

	kobjc_selector_mark(rt, kobjc_key_selector(rt, key),
			    kobjc_sent_mark(cls));
	rt->fill[0] = (struct kobjc_bucket){ .selector = key, .imp = imp };
	count = provider ? search(rt, cls, choose(rt, provider)) : 1;
	kobjc_cache_insert(rt, cls, rt->fill, count);
	return count;
}
