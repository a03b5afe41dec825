// SPDX-License-Identifier: GPL-2.0-only
/*
 * Entering the kernel costs far more than a bucket does, so a new table starts
 * with the methods that are likely to be sent. Each ancestor gives those whose
 * selectors the program names. If it has too many of them, most would go unused,
 * and it gives those that have been sent to some class; or failing that, none.
 */

#include <linux/bitmap.h>

#include "cache.h"
#include "fill.h"

#define SEEN_BITS 1024
/* No selector has it. */
#define NO_MARK KOBJC_MARK_COUNT

/**
 * struct guesses - A walk through all methods of a class, in the order of search
 * @cls: The class.
 * @missed: The key that rt->fill starts with, or zero.
 * @count: Entries in rt->fill.
 * @budget: How many more lists and methods it may look at.
 * @seen: A hash of the selectors so far. Any other is known to be overridden by
 *        no method, without a search.
 */
struct guesses {
	struct kobjc_class *cls;
	u64 missed;
	unsigned int count;
	int budget;
	DECLARE_BITMAP(seen, SEEN_BITS);
};

/* Returns the mark by which @provider's methods are worth a bucket. */
static enum kobjc_mark choose_mark(struct kobjc_runtime *rt,
				   struct guesses *guesses,
				   struct kobjc_class *provider)
{
	u32 room = min(KOBJC_MAX_GUESSES, KOBJC_MAX_FILL - (int)guesses->count);
	enum kobjc_mark sent_mark = kobjc_sent_mark(guesses->cls);
	struct kobjc_lists *lists = NULL;
	u32 referenced = 0, sent = 0, i;

	while ((lists = kobjc_class_next_lists(provider, lists))) {
		guesses->budget -= 1 + lists->method_count;
		if (guesses->budget < 0)
			return NO_MARK;

		for (i = 0; i < lists->method_count; i++) {
			u32 sel = lists->methods->entries[i].sel;

			if (!kobjc_selector_has(&rt->selectors, sel,
						KOBJC_MARK_REFERENCED))
				continue;
			referenced++;
			sent += kobjc_selector_has(&rt->selectors, sel,
						   sent_mark);
		}
	}

	/* A class answers its root's instance methods, but is sent few. */
	if (referenced && referenced <= room &&
	    kobjc_class_is_meta(provider) == kobjc_class_is_meta(guesses->cls))
		return KOBJC_MARK_REFERENCED;
	return sent && sent <= room ? sent_mark : NO_MARK;
}

static void consider(struct kobjc_runtime *rt, struct guesses *guesses,
		     const struct kobjc_method_entry *method,
		     enum kobjc_mark mark)
{
	u32 sel = method->sel, hash = sel / KOBJC_CELL_SIZE % SEEN_BITS;
	unsigned long *word = &guesses->seen[BIT_WORD(hash)];
	bool seen = *word & BIT_MASK(hash);
	u64 key = kobjc_selector_address(rt, sel);

	*word |= BIT_MASK(hash);
	if (mark == NO_MARK || !kobjc_selector_has(&rt->selectors, sel, mark))
		return;
	/* +initialize has a search of its own, and runs once. */
	if (key == guesses->missed || sel == rt->selectors.initialize)
		return;
	if (seen && kobjc_search_chain(guesses->cls, sel, NULL).entry != method)
		return;
	/* Readers may have marked more selectors since they were counted. */
	if (guesses->count < KOBJC_MAX_FILL)
		rt->fill[guesses->count++] =
			(struct kobjc_bucket){ key, method->imp };
}

/*
 * Some selectors are asked of class after class that lacks them. A process that
 * has no use for the kernel's resolvers gets those failures guessed as well.
 * This is only a hint, so readers may race each other here.
 */
void kobjc_note_failure(struct kobjc_runtime *rt, u32 sel)
{
	unsigned int i;

	if (rt->frozen)
		return;
	if (!kobjc_selector_has(&rt->selectors, sel, KOBJC_MARK_FAILED)) {
		kobjc_selector_mark(&rt->selectors, sel, KOBJC_MARK_FAILED);
		return;
	}
	/* The latest comes first. */
	for (i = 0; i < KOBJC_MAX_FAILURES - 1; i++)
		if (READ_ONCE(rt->failures[i]) == sel)
			break;
	for (; i; i--)
		WRITE_ONCE(rt->failures[i], READ_ONCE(rt->failures[i - 1]));
	WRITE_ONCE(rt->failures[0], sel);
}

static void guess_failures(struct kobjc_runtime *rt, struct guesses *guesses)
{
	struct kobjc_class *cls = guesses->cls;
	unsigned int i;

	for (i = 0; i < KOBJC_MAX_FAILURES; i++) {
		u32 sel = READ_ONCE(rt->failures[i]);
		u64 key = kobjc_selector_address(rt, sel);

		if (sel && key != guesses->missed &&
		    kobjc_selector_has(&rt->selectors, sel,
				       kobjc_sent_mark(cls)) &&
		    sel != rt->selectors.initialize &&
		    !kobjc_search_chain(cls, sel, NULL).entry)
			rt->fill[guesses->count++] =
				(struct kobjc_bucket){ key, rt->forward_imp };
	}
}

/* Adds to the @count entries of rt->fill, and returns how many there are then. */
static unsigned int guess(struct kobjc_runtime *rt, struct kobjc_class *cls,
			  unsigned int count)
{
	struct guesses guesses = {
		.cls = cls,
		.missed = count ? rt->fill[0].selector : 0,
		.count = count,
		.budget = KOBJC_MAX_GUESS_STEPS,
	};

	lockdep_assert_held(&rt->lock);

	guess_failures(rt, &guesses);
	for (; cls; cls = cls->rw->super) {
		enum kobjc_mark mark = choose_mark(rt, &guesses, cls);
		struct kobjc_lists *lists = NULL;
		u32 i;

		if (guesses.budget < 0)
			break;
		while ((lists = kobjc_class_next_lists(cls, lists)))
			for (i = 0; i < lists->method_count; i++)
				consider(rt, &guesses,
					 &lists->methods->entries[i], mark);
	}
	return guesses.count;
}

/*
 * The best guess after a flush is what the table held before. This looks those
 * selectors up again, as many as one reader may. It cannot sleep, so it leaves
 * out those that the process has aimed at the end of a long chain of probes.
 */
static unsigned int refill(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);
	struct kobjc_reader reader;
	unsigned int count = 0, i;

	if (!cache || !READ_ONCE(cache->flushed) ||
	    !kobjc_reader_start(rt, &reader))
		return 0;
	WRITE_ONCE(cache->flushed, false);

	/* It searches as a reader, even under the lock. */
	rcu_read_lock();
	for (i = 0; i < cache->size; i++) {
		struct kobjc_bucket *bucket = &cache->buckets[i];
		struct kobjc_method_ref method;
		struct kobjc_bucket entry;

		/* A tracer's patterns can make each store slow. */
		if (!kobjc_reader_step(&reader) ||
		    (rcu_access_pointer(rt->tracer) && need_resched()))
			break;
		if (kobjc_bucket_read(bucket, &entry) &&
		    entry.imp == rt->miss_imp &&
		    !(entry.selector & KOBJC_KEY_TAGS) &&
		    kobjc_table_probes(cache, bucket, entry.selector) <=
			    KOBJC_MAX_PROBES &&
		    kobjc_search_imp(rt, cls,
				     kobjc_key_selector(rt, entry.selector),
				     &reader, &method, &entry.imp))
			count += kobjc_cache_store(rt, cls, &entry, &reader);
	}
	rcu_read_unlock();
	return count;
}

/*
 * Caches @entry, which has missed, for @cls. A @reader caches nothing if it has
 * been overtaken or the table must grow.
 */
unsigned int kobjc_fill(struct kobjc_runtime *rt, struct kobjc_class *cls,
			const struct kobjc_bucket *entry,
			const struct kobjc_reader *reader)
{
	unsigned int count;

	if (rt->frozen)
		return 0;
	if (!(entry->selector & KOBJC_BUCKET_OWN))
		kobjc_selector_mark(&rt->selectors,
				    kobjc_key_selector(rt, entry->selector),
				    kobjc_sent_mark(cls));
	if (kobjc_cache_store(rt, cls, entry, reader))
		return 1 + refill(rt, cls);
	if (reader)
		return 0;

	rt->fill[0] = *entry;
	count = guess(rt, cls, 1);
	kobjc_cache_grow(rt, cls, rt->fill, count);
	return count;
}

/* Gives a class that has had no miss a table, if there is anything to guess. */
unsigned int kobjc_fill_ahead(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	unsigned int count = kobjc_cache_of(rt, cls) ? 0 : guess(rt, cls, 0);

	if (count)
		kobjc_cache_grow(rt, cls, rt->fill, count);
	return count;
}
