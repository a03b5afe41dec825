/* SPDX-License-Identifier: GPL-2.0-only */
/* Searching a table, as the process does. */
#ifndef KOBJC_TABLE_H
#define KOBJC_TABLE_H

#include "base/runtime.h"

/* A key with one of these is never matched by a send. */
#define KOBJC_KEY_TAGS ((u64)(KOBJC_BUCKET_OWN | KOBJC_BUCKET_TRACED))

/* The selector in a bucket's key. */
static inline u32 kobjc_key_selector(const struct kobjc_runtime *rt, u64 key)
{
	return (key & ~KOBJC_KEY_TAGS) - rt->arena.base;
}

/*
 * Returns the bucket that holds @key, or else the empty one that would. NULL
 * is only for a reader whose table is being reused under it.
 */
static inline struct kobjc_bucket *kobjc_table_probe(struct kobjc_table *table,
						     u64 key, bool *found)
{
	u32 mask = READ_ONCE(table->mask) / sizeof(struct kobjc_bucket);
	u32 home = key / sizeof(struct kobjc_bucket);
	u32 i;

	for (i = 0; i <= mask; i++) {
		struct kobjc_bucket *bucket =
			&table->buckets[(home + i) & mask];
		/* Pairs with the release in the cache's store(). */
		u64 selector = smp_load_acquire(&bucket->selector);

		*found = selector == key;
		if (*found || !selector)
			return bucket;
	}
	return NULL;
}

/* Returns the bucket that holds @key, or NULL. */
static inline struct kobjc_bucket *kobjc_table_find(struct kobjc_table *table,
						    u64 key)
{
	bool found = false;
	struct kobjc_bucket *bucket = kobjc_table_probe(table, key, &found);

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
static inline u32 kobjc_table_probes(const struct kobjc_table *table,
				     const struct kobjc_bucket *bucket, u64 key)
{
	u32 offset = (bucket - table->buckets) * sizeof(*bucket);

	return ((offset - key) & table->mask) / sizeof(*bucket) + 1;
}

#endif /* KOBJC_TABLE_H */
