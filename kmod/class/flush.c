// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a change does to the caches. It first writes the miss marker to every
 * bucket that it affects, and only then any new IMP: rule 2 of "Why the cache
 * is safe" in Documentation/design.rst.
 */

#include "cache.h"
#include "flush.h"
#include "trace.h"
#include "tracer.h"

/* Steps from NULL through the classes from @top down that have @cached set. */
static struct kobjc_class *next_cached(struct kobjc_class *top,
				       struct kobjc_class *cls)
{
	cls = cls ? kobjc_subtree_next(top, cls) : top;
	while (cls && !cls->cached)
		cls = kobjc_subtree_skip(top, cls);
	return cls;
}

/* Marks every bucket of one class. */
void kobjc_flush_class(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	kobjc_block_readers(rt);
	if (cache)
		kobjc_cache_mark_all(rt, cache);
}

/* Likewise for a realized class and its descendants. */
void kobjc_flush_tree(struct kobjc_runtime *rt, struct kobjc_class *top)
{
	unsigned int count = 0;
	struct kobjc_class *cls = NULL;

	kobjc_block_readers(rt);
	while ((cls = next_cached(top, cls))) {
		kobjc_flush_class(rt, cls);
		cls->cached = false;
		count++;
	}
	trace_kobjc_flush(top, "", count);
}

/* Marks forward entries: a class that gains a method asks its resolver again. */
void kobjc_flush_failures(struct kobjc_runtime *rt, struct kobjc_class *top)
{
	struct kobjc_class *cls = NULL;

	kobjc_block_readers(rt);
	while ((cls = next_cached(top, cls))) {
		struct kobjc_cache *cache = kobjc_cache_of(rt, cls);
		u32 i;

		for (i = 0; cache && cache->forwards && i < cache->size; i++)
			if (cache->buckets[i].imp == rt->forward_imp)
				kobjc_cache_set_imp(rt, cache,
						    &cache->buckets[i],
						    rt->miss_imp);
	}
}

static void mark_traced(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);
	u32 i;

	for (i = 0; cache && i < cache->size; i++) {
		struct kobjc_bucket *bucket = &cache->buckets[i];

		if (bucket->selector &&
		    kobjc_is_traced(rt, cls, bucket->selector))
			kobjc_cache_set_imp(rt, cache, bucket, rt->miss_imp);
		kobjc_relax();
	}
}

/* Marks the buckets that a new tracer has chosen, and no others. */
void kobjc_flush_traced(struct kobjc_runtime *rt)
{
	struct kobjc_class *cls, *half;

	kobjc_block_readers(rt);
	list_for_each_entry(cls, &rt->classes, node) {
		for (half = cls; half; half = kobjc_next_half(half))
			mark_traced(rt, half);
		cond_resched();
	}
}

/* Returns the cache of @cls if that has a bucket for @key, or else NULL. */
static inline struct kobjc_cache *mark(struct kobjc_runtime *rt,
				       struct kobjc_class *cls, u64 key)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);
	struct kobjc_bucket *bucket;

	bucket = cache ? kobjc_table_find(cache, key) : NULL;
	if (!bucket)
		return NULL;
	kobjc_cache_set_imp(rt, cache, bucket, rt->miss_imp);
	return cache;
}

/* Most classes have no rw_ext, and need no call. */
static bool overrides(struct kobjc_class *cls, u32 sel)
{
	if (cls->rw->ext)
		return kobjc_search_class(cls, sel, NULL).entry;
	return kobjc_lists_search(&cls->ro.lists, sel).entry;
}

/*
 * Marks the buckets that @method answers. Returns their caches, as a chain
 * through the links with the number @chain.
 */
static struct kobjc_cache *mark_method(struct kobjc_runtime *rt,
				       struct kobjc_method_ref method,
				       unsigned int chain)
{
	struct kobjc_class *top = method.list->cls, *cls = top;
	u32 sel = method.entry->sel, count = 0;
	u64 key = kobjc_selector_address(rt, sel);
	struct kobjc_cache *marked = NULL;
	bool in_meta;

	/* Half the descendants of a root class are metaclasses. */
	in_meta = kobjc_selector_has(&rt->selectors, sel,
				     KOBJC_MARK_CACHED_IN_META);
	if (!(in_meta || kobjc_selector_has(&rt->selectors, sel,
					    kobjc_cached_mark(top))) ||
	    kobjc_search_class(top, sel, NULL).entry != method.entry)
		cls = NULL;
	else
		mark(rt, top, key | KOBJC_BUCKET_OWN);

	while (cls) {
		struct kobjc_cache *cache;

		if (!cls->cached || (kobjc_class_is_meta(cls) && !in_meta) ||
		    (cls != top && overrides(cls, sel))) {
			cls = kobjc_subtree_skip(top, cls);
			continue;
		}
		cache = mark(rt, cls, key);
		if (cache && !kobjc_is_traced(rt, cls, key)) {
			cache->next_updated[chain] = marked;
			marked = cache;
		}
		count++;
		cls = kobjc_subtree_next(top, cls);
	}
	trace_kobjc_flush(top, kobjc_selector_name(rt, sel), count);
	return marked;
}

static void write_imp(struct kobjc_runtime *rt, struct kobjc_cache *cache,
		      unsigned int chain,
		      const struct kobjc_method_entry *method)
{
	u64 key = kobjc_selector_address(rt, method->sel);

	/* A root's -initialize answers no class message. Leave that to a miss. */
	if (method->sel == rt->selectors.initialize)
		return;

	for (; cache; cache = cache->next_updated[chain]) {
		kobjc_cache_set_imp(rt, cache, kobjc_table_find(cache, key),
				    method->imp);
		kobjc_relax();
	}
}

/*
 * @methods are new or have new IMPs. Puts those into the buckets that they
 * answer, so that no send has to miss. The process sees all of them, or none.
 */
void kobjc_update_caches(struct kobjc_runtime *rt,
			 const struct kobjc_method_ref *methods,
			 unsigned int count)
{
	struct kobjc_cache *marked[KOBJC_MAX_UPDATES];
	unsigned int i;

	kobjc_block_readers(rt);
	for (i = 0; i < count; i++)
		marked[i] = mark_method(rt, methods[i], i);

	/* Whoever sees a new IMP finds a marker in place of each old one. */
	smp_wmb();
	for (i = 0; i < count; i++)
		write_imp(rt, marked[i], i, methods[i].entry);
}
