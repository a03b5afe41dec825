// SPDX-License-Identifier: GPL-2.0-only
/*
 * Method caches.
 *
 * Writers hold the runtime's lock. A reader in the kernel holds
 * rcu_read_lock(), which keeps the cache record alive. A reader in the process
 * holds nothing and may sleep between any two instructions. Before changing how
 * a table is written, read the five rules that make this safe: "Why the cache
 * is safe" in Documentation/design.rst.
 *
 * Ordering: the release in store() pairs with the acquire in probe(), and in
 * the process with the order of its two loads. A new table reaches the process
 * through an ioctl's reply, after it has been filled.
 */

#include <linux/log2.h>
#include <linux/slab.h>

#include "cache.h"
#include "trace.h"

static u32 capacity(u32 buckets)
{
	return buckets / 4 * 3;
}

/*
 * Returns the bucket that holds @key, or else the empty one that would. NULL
 * is only for a reader whose table is being reused under it.
 */
static struct kobjc_bucket *probe(struct kobjc_table *table, u64 key,
				  bool *found)
{
	u32 mask = READ_ONCE(table->mask) / sizeof(struct kobjc_bucket);
	u32 home = key / sizeof(struct kobjc_bucket);
	u32 i;

	for (i = 0; i <= mask; i++) {
		struct kobjc_bucket *bucket =
			&table->buckets[(home + i) & mask];
		/* Pairs with the release in store(). */
		u64 selector = smp_load_acquire(&bucket->selector);

		*found = selector && selector == key;
		if (*found || !selector)
			return bucket;
	}
	return NULL;
}

/* Returns an IMP or a marker. Needs the lock or rcu_read_lock(). */
u64 kobjc_cache_find(const struct kobjc_runtime *rt,
		     const struct kobjc_cache *cache, u64 key)
{
	bool found = false;
	struct kobjc_bucket *bucket = probe(cache->table, key, &found);

	return found ? READ_ONCE(bucket->imp) : rt->miss_imp;
}

/* How many buckets a search for @key tries, up to and including @bucket. */
u32 kobjc_table_probes(const struct kobjc_table *table,
		       const struct kobjc_bucket *bucket, u64 key)
{
	u32 offset = (bucket - table->buckets) * sizeof(*bucket);

	return ((offset - key) & table->mask) / sizeof(*bucket) + 1;
}

/* Whether a send takes at most one and a half probes on average. */
static bool is_quick(u32 entries, u32 extra_probes)
{
	return 2 * extra_probes <= entries;
}

static bool is_sparse(const struct kobjc_cache *cache)
{
	return kobjc_table_buckets(cache->table) >=
	       KOBJC_MAX_SPARSENESS * cache->used;
}

/*
 * Refills the entry's bucket, or takes a new one. Returns false if the table is
 * full, or if @picky and sends would take too many probes.
 */
static bool store(struct kobjc_cache *cache, const struct kobjc_bucket *entry,
		  bool picky)
{
	struct kobjc_bucket *bucket;
	bool found = false;
	u32 extra;

	bucket = probe(cache->table, entry->selector, &found);
	if (found) {
		WRITE_ONCE(bucket->imp, entry->imp);
		return true;
	}

	extra = kobjc_table_probes(cache->table, bucket, entry->selector) - 1;
	if (cache->used == capacity(kobjc_table_buckets(cache->table)))
		return false;
	if (picky && (extra >= KOBJC_MAX_PROBES ||
		      !is_quick(cache->used + 1, cache->extra_probes + extra)))
		return false;

	WRITE_ONCE(bucket->imp, entry->imp);
	/* Whoever sees the selector sees its IMP: see probe(). */
	smp_store_release(&bucket->selector, entry->selector);
	cache->used++;
	cache->extra_probes += extra;
	cache->has_long_probe |= extra >= KOBJC_MAX_PROBES;
	return true;
}

/*
 * Marks the buckets for @sel, or with zero all of them. Forward entries are
 * marked either way: a class that has changed gets to ask its resolver again.
 */
static void mark(struct kobjc_runtime *rt, struct kobjc_table *table, u32 sel)
{
	u64 key = kobjc_selector_address(rt, sel);
	u32 i;

	for (i = 0; i < kobjc_table_buckets(table); i++) {
		struct kobjc_bucket *bucket = &table->buckets[i];

		/* A store that changes nothing would still cost readers. */
		if (bucket->imp == rt->miss_imp)
			continue;
		if (!sel || bucket->imp == rt->forward_imp ||
		    (bucket->selector & ~(u64)KOBJC_BUCKET_OWN) == key)
			WRITE_ONCE(bucket->imp, rt->miss_imp);
	}
}

static struct kobjc_cache *alloc_cache(struct kobjc_runtime *rt, u32 buckets)
{
	struct kobjc_cache *cache;

	if (ilog2(buckets) > KOBJC_MAX_TABLE_ORDER)
		return NULL;
	cache = kobjc_alloc(rt, sizeof(*cache));
	if (IS_ERR(cache))
		return NULL;

	cache->offset = kobjc_arena_alloc_table(rt, ilog2(buckets));
	if (!cache->offset) {
		kobjc_free(rt, cache, sizeof(*cache));
		return NULL;
	}
	cache->table = kobjc_arena_at(&rt->arena, cache->offset);
	return cache;
}

static void retire(struct kobjc_runtime *rt, struct kobjc_cache *cache)
{
	mark(rt, cache->table, 0);
	kobjc_uncharge(rt, sizeof(*cache));
	kfree_rcu(cache, rcu);
}

static u32 count_absent(const struct kobjc_cache *cache,
			const struct kobjc_bucket *entries, u32 count)
{
	u32 absent = 0, i;

	for (i = 0; i < count; i++) {
		bool found = false;

		probe(cache->table, entries[i].selector, &found);
		absent += !found;
		cond_resched();
	}
	return absent;
}

/*
 * Stores those of @entries whose selectors have been @sent, or else the rest.
 * The process can make selectors collide, so this may be slow: let it be killed.
 */
static void store_some(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       struct kobjc_cache *cache,
		       const struct kobjc_bucket *entries, u32 count, bool sent)
{
	u32 i;

	for (i = 0; i < count && !kobjc_yield(); i++) {
		u32 sel = kobjc_key_selector(rt, entries[i].selector);

		if (entries[i].imp != rt->miss_imp &&
		    kobjc_selector_has(rt, sel, kobjc_sent_mark(cls)) == sent)
			store(cache, &entries[i], false);
	}
}

/*
 * Returns a table of @entries and of what the class has cached, or NULL. A
 * second probe is a mispredicted branch, so the selectors that are known to be
 * sent choose their buckets before those that are only guessed to be.
 */
static struct kobjc_cache *build(struct kobjc_runtime *rt,
				 struct kobjc_class *cls, u32 buckets,
				 const struct kobjc_bucket *entries, u32 count)
{
	struct kobjc_cache *new = alloc_cache(rt, buckets);
	struct kobjc_cache *old = kobjc_cache_of(rt, cls);
	int sent;

	for (sent = true; new && sent >= false; sent--) {
		store_some(rt, cls, new, entries, count, sent);
		if (old)
			store_some(rt, cls, new, old->table->buckets,
				   kobjc_table_buckets(old->table), sent);
	}
	return new;
}

static bool is_good_enough(const struct kobjc_cache *cache)
{
	return is_sparse(cache) || (!cache->has_long_probe &&
				    is_quick(cache->used, cache->extra_probes));
}

/* As build(), with the fewest buckets from @buckets on that keep sends quick. */
static struct kobjc_cache *build_best(struct kobjc_runtime *rt,
				      struct kobjc_class *cls, u32 buckets,
				      const struct kobjc_bucket *entries,
				      u32 count)
{
	struct kobjc_cache *best = build(rt, cls, buckets, entries, count);

	while (best && !is_good_enough(best)) {
		struct kobjc_cache *larger;

		buckets *= 2;
		larger = build(rt, cls, buckets, entries, count);
		if (!larger)
			break;
		/* Nobody has seen it, so it may be reused at once. */
		kobjc_arena_free_table(rt, best->offset);
		kobjc_free(rt, best, sizeof(*best));
		best = larger;
	}
	return best;
}

/* Returns false, having stored nothing, if the table should grow. */
static bool store_in_place(struct kobjc_cache *cache,
			   const struct kobjc_bucket *entries, u32 count)
{
	u32 i;

	if (!store(cache, &entries[0], !is_sparse(cache)))
		return false;
	for (i = 1; i < count; i++)
		store(cache, &entries[i], true);
	return true;
}

/*
 * The first entry is the one that missed. The rest are guesses, and any may be
 * left out. Without memory the first may be too, and is then sent uncached.
 */
void kobjc_cache_insert(struct kobjc_runtime *rt, struct kobjc_class *cls,
			const struct kobjc_bucket *entries, unsigned int count)
{
	struct kobjc_cache *old = kobjc_cache_of(rt, cls), *new;
	u32 buckets = 1U << KOBJC_MIN_TABLE_ORDER, wanted = count;

	kobjc_class_set_cached(cls);
	if (old) {
		buckets = kobjc_table_buckets(old->table);
		wanted = old->used + count_absent(old, entries, count);
		if (wanted <= capacity(buckets) &&
		    store_in_place(old, entries, count))
			return;
		buckets *= 2;
	}
	while (capacity(buckets) < wanted)
		buckets *= 2;

	new = build_best(rt, cls, buckets, entries, count);
	if (!new) {
		if (old)
			store(old, &entries[0], false);
		return;
	}

	if (old) {
		new->table->link = old->offset;
		new->shared = old->shared;
	}
	rcu_assign_pointer(cls->cache, new);
	if (old)
		retire(rt, old);
}

/* Invalidates what one class has cached for @sel, or with zero for any. */
void kobjc_cache_invalidate(struct kobjc_runtime *rt, struct kobjc_class *cls,
			    u32 sel)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	if (cache)
		mark(rt, cache->table, sel);
}

/* Likewise for a realized class and its descendants: the class has changed. */
void kobjc_cache_invalidate_tree(struct kobjc_runtime *rt,
				 struct kobjc_class *top, u32 sel)
{
	struct kobjc_class *cls = top;
	unsigned int count = 0;

	while (cls) {
		if (!cls->cached) {
			cls = kobjc_subtree_skip(top, cls);
			continue;
		}
		kobjc_cache_invalidate(rt, cls, sel);
		if (!sel)
			cls->cached = false;
		count++;
		cls = kobjc_subtree_next(top, cls);
	}
	kobjc_arena_classes_changed(rt);
	trace_kobjc_flush(top, sel ? kobjc_selector_name(rt, sel) : "", count);
}

/* The arena has been cloned, so the table is in place. */
int kobjc_cache_clone(struct kobjc_runtime *to, struct kobjc_class *copy,
		      const struct kobjc_cache *cache)
{
	struct kobjc_cache *new;

	if (!cache)
		return 0;

	new = kobjc_memdup(to, cache, sizeof(*cache));
	if (IS_ERR(new))
		return PTR_ERR(new);
	new->table = kobjc_arena_at(&to->arena, new->offset);
	RCU_INIT_POINTER(copy->cache, new);
	return 0;
}

/* The class is going, so its tables may be reused at once. */
void kobjc_cache_free(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	if (!cache)
		return;

	RCU_INIT_POINTER(cls->cache, NULL);
	/* Pairs with lookup_cached(), which then distrusts what it has read. */
	smp_wmb();
	kobjc_arena_free_table(rt, cache->offset);
	retire(rt, cache);
}

/* The runtime is going, so the tables have no reader left and no next use. */
void kobjc_cache_destroy(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	kobjc_free(rt, kobjc_cache_of(rt, cls), sizeof(struct kobjc_cache));
	RCU_INIT_POINTER(cls->cache, NULL);
}
