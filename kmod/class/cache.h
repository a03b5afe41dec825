/* SPDX-License-Identifier: GPL-2.0-only */
/* Method caches: storing to a class's table, and replacing it. */
#ifndef KOBJC_CACHE_H
#define KOBJC_CACHE_H

#include <linux/rcupdate.h>
#include <uapi/linux/kobjc.h>

#include "base/reader.h"
#include "class.h"
#include "plain.h"
#include "table.h"

/* Needs the runtime's lock or rcu_read_lock(). */
static inline struct kobjc_cache *kobjc_cache_of(struct kobjc_runtime *rt,
						 const struct kobjc_class *cls)
{
	return rcu_dereference_check(cls->cache, kobjc_is_readable(rt));
}

/* A program can ask about any number of names, which would crowd its methods. */
static inline bool kobjc_has_room_for_failure(struct kobjc_runtime *rt,
					      const struct kobjc_class *cls)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	/* A count that a fill is changing only moves the limit a little. */
	return !cache || data_race(cache->forwards) < KOBJC_MAX_FORWARDS;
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
	kobjc_plain_update(rt, cache, bucket->selector, imp);
}

bool kobjc_cache_store(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       const struct kobjc_bucket *entry,
		       const struct kobjc_reader *reader);
void kobjc_cache_grow(struct kobjc_runtime *rt, struct kobjc_class *cls,
		      const struct kobjc_bucket *entries, unsigned int count);
void kobjc_cache_mark_all(struct kobjc_runtime *rt, struct kobjc_cache *cache);
int kobjc_cache_clone(struct kobjc_runtime *to, struct kobjc_class *copy,
		      const struct kobjc_cache *cache);
int kobjc_free_caches_clone(struct kobjc_runtime *to,
			    struct kobjc_runtime *from);
void kobjc_free_caches_destroy(struct kobjc_runtime *rt);
void kobjc_cache_free(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_cache_destroy(struct kobjc_runtime *rt, struct kobjc_class *cls);

#endif /* KOBJC_CACHE_H */
