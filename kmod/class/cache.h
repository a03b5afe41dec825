/* SPDX-License-Identifier: GPL-2.0-only */
/* Method caches, which the process and kobjc_cache_find() read unlocked. */
#ifndef KOBJC_CACHE_H
#define KOBJC_CACHE_H

#include <linux/rcupdate.h>
#include <uapi/linux/kobjc.h>

#include "base/runtime.h"
#include "class.h"

/**
 * struct kobjc_cache - The kernel's side of a table
 * @table: In the arena. Constant.
 * @offset: Where in the arena. Constant.
 * @used: Buckets that are not empty. Under the runtime's lock.
 * @extra_probes: Buckets tried in vain, if each entry is looked up once. Likewise.
 * @has_long_probe: An entry takes over KOBJC_MAX_PROBES. Likewise.
 * @shared: +initialize is over, so any thread may be given the table. Set once,
 *          under the lock; read under RCU.
 * @rcu: For the grace period after it is replaced.
 */
struct kobjc_cache {
	struct kobjc_table *table;
	u32 offset;
	u32 used;
	u32 extra_probes;
	bool has_long_probe;
	bool shared;
	struct rcu_head rcu;
};

static inline struct kobjc_cache *kobjc_cache_of(struct kobjc_runtime *rt,
						 const struct kobjc_class *cls)
{
	return rcu_dereference_protected(cls->cache,
					 lockdep_is_held(&rt->lock));
}

static inline enum kobjc_mark kobjc_sent_mark(const struct kobjc_class *cls)
{
	return kobjc_class_is_meta(cls) ? KOBJC_MARK_SENT_TO_CLASS :
					  KOBJC_MARK_SENT;
}

/* The selector in a bucket's key. */
static inline u32 kobjc_key_selector(const struct kobjc_runtime *rt, u64 key)
{
	return (key & ~(u64)KOBJC_BUCKET_OWN) - rt->arena.base;
}

u32 kobjc_table_probes(const struct kobjc_table *table,
		       const struct kobjc_bucket *bucket, u64 key);
u64 kobjc_cache_find(const struct kobjc_runtime *rt,
		     const struct kobjc_cache *cache, u64 key);
void kobjc_cache_insert(struct kobjc_runtime *rt, struct kobjc_class *cls,
			const struct kobjc_bucket *entries, unsigned int count);
void kobjc_cache_invalidate(struct kobjc_runtime *rt, struct kobjc_class *cls,
			    u32 sel);
void kobjc_cache_invalidate_tree(struct kobjc_runtime *rt,
				 struct kobjc_class *top, u32 sel);
int kobjc_cache_clone(struct kobjc_runtime *to, struct kobjc_class *copy,
		      const struct kobjc_cache *cache);
void kobjc_cache_free(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_cache_destroy(struct kobjc_runtime *rt, struct kobjc_class *cls);

#endif /* KOBJC_CACHE_H */
