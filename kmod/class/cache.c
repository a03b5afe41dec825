// SPDX-License-Identifier: GPL-2.0-only
/*
 * Method caches.
 *
 * A thread of the process reads a table while holding nothing, and may sleep
 * between any two instructions. Before changing how a table is written, read
 * the five rules that make this safe: "Why the cache is safe" in
 * Documentation/design.rst. base/reader.h has the locking within the kernel.
 *
 * Ordering: the release in store() pairs with the acquires in table.h, and in
 * the process with the order of its two loads. A new table reaches the process
 * through an ioctl's reply, after it has been filled.
 */

#include <linux/log2.h>

#include "cache.h"
#include "tracer.h"

static u32 capacity(u32 buckets)
{
	return buckets / 4 * 3;
}

/* Whether a send takes at most one and a half probes on average. */
static bool is_quick(u32 entries, u32 extra_probes)
{
	return 2 * extra_probes <= entries;
}

static bool is_sparse(const struct kobjc_cache *cache)
{
	return cache->size >= KOBJC_MAX_SPARSENESS * cache->used;
}

/*
 * Refills the entry's bucket, or takes a new one. Returns false if the table is
 * full, or if @picky and sends would take too many probes. An entry that a
 * tracer has chosen is left out, and counts as stored.
 */
static bool store(struct kobjc_runtime *rt, const struct kobjc_class *cls,
		  struct kobjc_cache *cache, const struct kobjc_bucket *entry,
		  bool picky)
{
	u64 key = entry->selector;
	struct kobjc_bucket *bucket;
	bool found = false;
	u32 extra;

	if (kobjc_is_traced(rt, cls, key))
		return true;

	bucket = kobjc_table_probe(cache, key, &found);
	if (found) {
		kobjc_cache_set_imp(rt, cache, bucket, entry->imp);
		return true;
	}

	extra = kobjc_table_probes(cache, bucket, key) - 1;
	if (cache->used == capacity(cache->size))
		return false;
	if (picky && (extra >= KOBJC_MAX_PROBES ||
		      !is_quick(cache->used + 1, cache->extra_probes + extra)))
		return false;

	kobjc_selector_mark(&rt->selectors, kobjc_key_selector(rt, key),
			    kobjc_cached_mark(cls));
	kobjc_cache_set_imp(rt, cache, bucket, entry->imp);
	/* Whoever sees the selector sees its IMP: see table.h. */
	smp_store_release(&bucket->selector, key);
	kobjc_plain_update(rt, cache, key, entry->imp);
	WRITE_ONCE(cache->used, cache->used + 1);
	cache->extra_probes += extra;
	cache->has_long_probe |= extra >= KOBJC_MAX_PROBES;
	return true;
}

static bool store_in_place(struct kobjc_runtime *rt, struct kobjc_class *cls,
			   const struct kobjc_bucket *entry,
			   const struct kobjc_reader *reader, bool can_grow)
{
	struct kobjc_cache *cache;
	bool stored;

	spin_lock(kobjc_fill_lock(rt, cls));
	cache = kobjc_cache_of(rt, cls);
	stored = cache && kobjc_reader_is_valid(rt, reader) &&
		 store(rt, cls, cache, entry, can_grow && !is_sparse(cache));
	if (stored)
		kobjc_class_set_cached(cls);
	spin_unlock(kobjc_fill_lock(rt, cls));
	return stored;
}

/*
 * Stores to the table that @cls has. Returns false if it needs a larger one, or
 * if @reader, which found @entry, has been overtaken. Never sleeps.
 */
bool kobjc_cache_store(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       const struct kobjc_bucket *entry,
		       const struct kobjc_reader *reader)
{
	return store_in_place(rt, cls, entry, reader, true);
}

/* No reader may be able to store to @cache. */
void kobjc_cache_mark_all(struct kobjc_runtime *rt, struct kobjc_cache *cache)
{
	u32 i;

	/* A store that changes nothing would still cost the process. */
	for (i = 0; i < cache->size; i++)
		if (cache->buckets[i].imp != rt->miss_imp)
			WRITE_ONCE(cache->buckets[i].imp, rt->miss_imp);
	cache->forwards = 0;
	kobjc_plain_store(cache, 0);
	WRITE_ONCE(cache->flushed, true);
}

static void find_buckets(struct kobjc_runtime *rt, struct kobjc_cache *cache)
{
	struct kobjc_table *table = kobjc_arena_at(&rt->arena, cache->offset);

	cache->buckets = table->buckets;
}

static struct kobjc_cache *reuse_or_alloc(struct kobjc_runtime *rt, u32 buckets)
{
	struct kobjc_cache **free = &rt->free_caches[ilog2(buckets)];
	struct kobjc_cache *cache = *free;

	if (cache) {
		*free = cache->next;
		kobjc_plain_store(cache, 0);
		memset_startat(cache, 0, used);
		return cache;
	}

	cache = kobjc_alloc(rt, sizeof(*cache));
	if (IS_ERR(cache))
		return NULL;
	cache->offset = kobjc_arena_alloc_table(rt, buckets);
	if (!cache->offset) {
		kobjc_free(rt, cache, sizeof(*cache));
		return NULL;
	}
	cache->size = buckets;
	find_buckets(rt, cache);
	return cache;
}

/* Returns an empty cache, or NULL. */
static struct kobjc_cache *alloc_cache(struct kobjc_runtime *rt, u32 buckets)
{
	struct kobjc_cache *cache = NULL;
	u32 i;

	if (buckets > KOBJC_MAX_BUCKETS)
		KOBJC_EXCEEDED(rt, BUCKETS);
	else
		cache = reuse_or_alloc(rt, buckets);
	if (!cache)
		return NULL;

	/* A lookup that races a disposal may still be reading a reused table. */
	for (i = 0; i < buckets; i++) {
		WRITE_ONCE(cache->buckets[i].selector, 0);
		WRITE_ONCE(cache->buckets[i].imp, rt->miss_imp);
	}
	kobjc_count(&rt->stats.cache_bytes, kobjc_table_size(buckets));
	return cache;
}

/* Lets any class have @cache, and those that it outgrew. */
static void recycle(struct kobjc_runtime *rt, struct kobjc_cache *cache)
{
	while (cache) {
		struct kobjc_cache *outgrown = cache->next;

		cache->next = rt->free_caches[ilog2(cache->size)];
		rt->free_caches[ilog2(cache->size)] = cache;
		kobjc_count(&rt->stats.cache_bytes,
			    -(long)kobjc_table_size(cache->size));
		cache = outgrown;
	}
}

/*
 * Stores those of @entries whose selectors have been @sent, or else the rest.
 * The process can make selectors collide, so this may be slow: let it be killed.
 */
static void store_some(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       struct kobjc_cache *cache,
		       const struct kobjc_bucket *entries, u32 count, bool sent)
{
	enum kobjc_mark mark = kobjc_sent_mark(cls);
	struct kobjc_bucket entry;
	u32 i;

	for (i = 0; i < count; i++) {
		if (need_resched() && kobjc_yield())
			return;
		if (kobjc_bucket_read(&entries[i], &entry) &&
		    entry.imp != rt->miss_imp &&
		    kobjc_selector_has(&rt->selectors,
				       kobjc_key_selector(rt, entry.selector),
				       mark) == sent)
			store(rt, cls, cache, &entry, false);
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
			store_some(rt, cls, new, old->buckets, old->size, sent);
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
		recycle(rt, best);
		best = larger;
	}
	return best;
}

/* How many buckets @old and @entries use together. Readers may add to that. */
static u32 count_together(struct kobjc_cache *old,
			  const struct kobjc_bucket *entries, u32 count)
{
	u32 together = READ_ONCE(old->used), i;

	for (i = 0; i < count; i++) {
		together += !kobjc_table_find(old, entries[i].selector);
		kobjc_relax();
	}
	return together;
}

/*
 * Gives @cls its first table, or a larger one, with @entries added. Without
 * memory for that, only the first of them is cached, if even that has room.
 */
void kobjc_cache_grow(struct kobjc_runtime *rt, struct kobjc_class *cls,
		      const struct kobjc_bucket *entries, unsigned int count)
{
	struct kobjc_cache *old = kobjc_cache_of(rt, cls), *new;
	u32 buckets = KOBJC_MIN_BUCKETS, wanted = count;

	lockdep_assert_held(&rt->lock);

	if (old) {
		buckets = 2 * old->size;
		wanted = count_together(old, entries, count);
	}
	while (capacity(buckets) < wanted)
		buckets *= 2;

	new = build_best(rt, cls, buckets, entries, count);
	if (!new) {
		store_in_place(rt, cls, &entries[0], NULL, false);
		return;
	}
	new->next = old;
	new->shared = old && old->shared;

	/* What a reader has stored to @old since it was copied is lost. */
	spin_lock(kobjc_fill_lock(rt, cls));
	rcu_assign_pointer(cls->cache, new);
	kobjc_class_set_cached(cls);
	spin_unlock(kobjc_fill_lock(rt, cls));
	if (old)
		kobjc_cache_mark_all(rt, old);
}

/* The arena has been cloned, so the tables are in place. */
static int clone_chain(struct kobjc_runtime *to, struct kobjc_cache **link,
		       const struct kobjc_cache *cache)
{
	for (; cache; cache = cache->next) {
		struct kobjc_cache *new = kobjc_memdup(to, cache, sizeof(*new));

		if (IS_ERR(new))
			return PTR_ERR(new);
		find_buckets(to, new);
		new->next = NULL;
		*link = new;
		link = &new->next;
		if (kobjc_yield())
			return -EINTR;
	}
	return 0;
}

static void destroy_chain(struct kobjc_runtime *rt, struct kobjc_cache *cache)
{
	while (cache) {
		struct kobjc_cache *next = cache->next;

		kobjc_free(rt, cache, sizeof(*cache));
		cache = next;
		kobjc_relax();
	}
}

int kobjc_cache_clone(struct kobjc_runtime *to, struct kobjc_class *copy,
		      const struct kobjc_cache *cache)
{
	struct kobjc_cache *new = NULL;
	int err = clone_chain(to, &new, cache);

	RCU_INIT_POINTER(copy->cache, new);
	return err;
}

int kobjc_free_caches_clone(struct kobjc_runtime *to,
			    struct kobjc_runtime *from)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < ARRAY_SIZE(to->free_caches) && !err; i++)
		err = clone_chain(to, &to->free_caches[i],
				  from->free_caches[i]);
	return err;
}

void kobjc_free_caches_destroy(struct kobjc_runtime *rt)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(rt->free_caches); i++)
		destroy_chain(rt, rt->free_caches[i]);
}

/* The class is going, so its tables may be reused at once. */
void kobjc_cache_free(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	lockdep_assert(kobjc_readers_are_blocked(rt));

	if (!cache)
		return;
	RCU_INIT_POINTER(cls->cache, NULL);
	kobjc_cache_mark_all(rt, cache);
	recycle(rt, cache);
}

/* The runtime is going, so the tables have no reader left and no next use. */
void kobjc_cache_destroy(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	destroy_chain(rt, kobjc_cache_of(rt, cls));
	RCU_INIT_POINTER(cls->cache, NULL);
}
