/* SPDX-License-Identifier: GPL-2.0-only */
/* Method caches: storing to a class's table, and replacing it. */
#ifndef KOBJC_CACHE_H
#define KOBJC_CACHE_H

#include <linux/rcupdate.h>
#include <uapi/linux/kobjc.h>

#include "base/reader.h"
#include "class.h"
#include "table.h"

/* The most methods that one request gives new IMPs: those of an exchange. */
#define KOBJC_MAX_UPDATES 2

/**
 * struct kobjc_cache - The kernel's side of a table
 * @table: In the arena. Constant.
 * @offset: Where in the arena. Constant.
 * @used: Buckets that are not empty.
 * @extra_probes: Buckets tried in vain, if each entry is looked up once.
 * @forwards: Buckets that hold the forward marker.
 * @has_long_probe: An entry takes over KOBJC_MAX_PROBES.
 * @flushed: Every bucket has been marked, and no miss has come since. A hint.
 * @shared: +initialize is over, so any thread may be given the table. Set once,
 *          under the runtime's lock.
 * @next_updated: Chains the caches that a change is giving a new IMP.
 * @rcu: For the grace period after it is replaced.
 *
 * To write to the table, its counts or @has_long_probe, hold the class's fill
 * lock or block readers.
 */
struct kobjc_cache {
	struct kobjc_table *table;
	u32 offset;
	u32 used;
	u32 extra_probes;
	u32 forwards;
	bool has_long_probe;
	bool flushed;
	bool shared;
	union {
		struct kobjc_cache *next_updated[KOBJC_MAX_UPDATES];
		struct rcu_head rcu;
	};
};

/* Needs the runtime's lock or rcu_read_lock(). */
static inline struct kobjc_cache *kobjc_cache_of(struct kobjc_runtime *rt,
						 const struct kobjc_class *cls)
{
	return rcu_dereference_check(cls->cache, lockdep_is_held(&rt->lock));
}

static inline enum kobjc_mark kobjc_sent_mark(const struct kobjc_class *cls)
{
	return kobjc_class_is_meta(cls) ? KOBJC_MARK_SENT_TO_CLASS :
					  KOBJC_MARK_SENT;
}

static inline enum kobjc_mark kobjc_cached_mark(const struct kobjc_class *cls)
{
	return kobjc_class_is_meta(cls) ? KOBJC_MARK_CACHED_IN_META :
					  KOBJC_MARK_CACHED;
}

static inline void kobjc_cache_set_imp(const struct kobjc_runtime *rt,
				       struct kobjc_cache *cache,
				       struct kobjc_bucket *bucket, u64 imp)
{
	cache->forwards +=
		(imp == rt->forward_imp) - (bucket->imp == rt->forward_imp);
	WRITE_ONCE(bucket->imp, imp);
}

bool kobjc_cache_store(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       const struct kobjc_bucket *entry,
		       const struct kobjc_reader *reader);
void kobjc_cache_grow(struct kobjc_runtime *rt, struct kobjc_class *cls,
		      const struct kobjc_bucket *entries, unsigned int count);
void kobjc_cache_mark_all(struct kobjc_runtime *rt, struct kobjc_cache *cache);
int kobjc_cache_clone(struct kobjc_runtime *to, struct kobjc_class *copy,
		      const struct kobjc_cache *cache);
void kobjc_cache_free(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_cache_destroy(struct kobjc_runtime *rt, struct kobjc_class *cls);

#endif /* KOBJC_CACHE_H */
