/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's side of a table, and searching one as the process does. */
#ifndef KOBJC_TABLE_H
#define KOBJC_TABLE_H

#include "base/runtime.h"

/* A key with one of these is never matched by a send. */
#define KOBJC_KEY_TAGS ((u64)(KOBJC_BUCKET_OWN | KOBJC_BUCKET_TRACED))

/* The most methods that one request gives new IMPs: those of an exchange. */
#define KOBJC_MAX_UPDATES 2

/**
 * struct kobjc_cache - The kernel's side of a table
 * @buckets: In the arena. Constant.
 * @size: How many there are. Constant.
 * @offset: Where the table is in the arena. Constant.
 * @used: Buckets that are not empty.
 * @extra_probes: Buckets tried in vain, if each entry is looked up once.
 * @forwards: Buckets that hold the forward marker.
 * @plain: As in the table's header.
 * @has_long_probe: An entry takes over KOBJC_MAX_PROBES.
 * @flushed: Every bucket has been marked, and no miss has come since. A hint.
 * @shared: +initialize is over, so any thread may be given the table. Set once,
 *          under the runtime's lock.
 * @next_updated: Chains the caches that a change is giving a new IMP.
 * @next: The one that it outgrew or, once its class is gone, the next free one.
 *
 * To write to the table, its counts or @has_long_probe, hold the class's fill
 * lock or block readers. Like its table, it lasts as long as the runtime.
 */
struct kobjc_cache {
	struct kobjc_bucket *buckets;
	u32 size;
	u32 offset;
	u32 used;
	u32 extra_probes;
	u32 forwards;
	u32 plain;
	bool has_long_probe;
	bool flushed;
	bool shared;
	struct kobjc_cache *next_updated[KOBJC_MAX_UPDATES];
	struct kobjc_cache *next;
};

/* The selector in a bucket's key. */
static inline u32 kobjc_key_selector(const struct kobjc_runtime *rt, u64 key)
{
	return kobjc_arena_offset(&rt->arena, key & ~KOBJC_KEY_TAGS);
}

/*
 * Returns the bucket that holds @key, or else the empty one that would. NULL
 * is only for a reader whose table is being reused under it.
 */
static inline struct kobjc_bucket *
kobjc_table_probe(const struct kobjc_cache *cache, u64 key, bool *found)
{
	u32 mask = cache->size - 1;
	u32 home = key / sizeof(struct kobjc_bucket);
	u32 i;

	for (i = 0; i <= mask; i++) {
		struct kobjc_bucket *bucket =
			&cache->buckets[(home + i) & mask];
		/* Pairs with the release in the cache's store(). */
		u64 selector = smp_load_acquire(&bucket->selector);

		*found = selector == key;
		if (*found || !selector)
			return bucket;
	}
	return NULL;
}

/* Returns the bucket that holds @key, or NULL. */
static inline struct kobjc_bucket *
kobjc_table_find(const struct kobjc_cache *cache, u64 key)
{
	bool found = false;
	struct kobjc_bucket *bucket = kobjc_table_probe(cache, key, &found);

	return found ? bucket : NULL;
}

/* Copies a bucket that a reader may be filling. Returns false if it is empty. */
static inline bool kobjc_bucket_read(const struct kobjc_bucket *bucket,
				     struct kobjc_bucket *copy)
{
	/* Pairs with the release in the cache's store(). */
	copy->selector = smp_load_acquire(&bucket->selector);
	copy->imp = READ_ONCE(bucket->imp);
	return copy->selector;
}

/* How many buckets a search for @key tries, up to and including @bucket. */
static inline u32 kobjc_table_probes(const struct kobjc_cache *cache,
				     const struct kobjc_bucket *bucket, u64 key)
{
	u32 home = key / sizeof(*bucket);

	return ((bucket - cache->buckets - home) & (cache->size - 1)) + 1;
}

#endif /* KOBJC_TABLE_H */
