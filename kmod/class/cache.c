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

/* Refills the entry's bucket, or takes a new one if the table has room. */
static void store(struct kobjc_cache *cache, const struct kobjc_bucket *entry)
{
	struct kobjc_bucket *bucket;
	bool found = false;

	bucket = probe(cache->table, entry->selector, &found);
	if (!found &&
	    cache->used == capacity(kobjc_table_buckets(cache->table)))
		return;

	WRITE_ONCE(bucket->imp, entry->imp);
	if (!found) {
		/* Whoever sees the selector sees its IMP: see probe(). */
		smp_store_release(&bucket->selector, entry->selector);
		cache->used++;
	}
}

/* The process can make selectors collide, so this may be slow: let it be killed. */
static void store_all(struct kobjc_runtime *rt, struct kobjc_cache *cache,
		      const struct kobjc_bucket *entries, u32 count)
{
	u32 i;

	for (i = 0; i < count && !kobjc_yield(); i++)
		if (entries[i].imp != rt->miss_imp)
			store(cache, &entries[i]);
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

static struct kobjc_cache *alloc_cache(struct kobjc_runtime *rt, u32 entries)
{
	unsigned int order = KOBJC_MIN_TABLE_ORDER;
	struct kobjc_cache *cache;

	while (capacity(1U << order) < entries)
		if (++order > KOBJC_MAX_TABLE_ORDER)
			return NULL;

	cache = kobjc_alloc(rt, sizeof(*cache));
	if (IS_ERR(cache))
		return NULL;

	cache->offset = kobjc_arena_alloc_table(rt, order);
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
 * Earlier entries get the better buckets. Those that there is no memory for
 * are left out, and are sent uncached.
 */
void kobjc_cache_insert(struct kobjc_runtime *rt, struct kobjc_class *cls,
			const struct kobjc_bucket *entries, unsigned int count)
{
	struct kobjc_cache *old = kobjc_cache_of(rt, cls), *new = NULL;
	u32 wanted = old ? old->used + count_absent(old, entries, count) :
			   count;

	kobjc_class_set_cached(cls);
	if (!old || wanted > capacity(kobjc_table_buckets(old->table)))
		new = alloc_cache(rt, wanted);
	if (!new) {
		if (old)
			store_all(rt, old, entries, count);
		return;
	}

	store_all(rt, new, entries, count);
	if (old) {
		store_all(rt, new, old->table->buckets,
			  kobjc_table_buckets(old->table));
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
