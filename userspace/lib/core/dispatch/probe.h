/* SPDX-License-Identifier: MIT */
/* Searching a method cache. kmod/class/cache.c is the other side. */
#ifndef KOBJC_CORE_DISPATCH_PROBE_H
#define KOBJC_CORE_DISPATCH_PROBE_H

#include <stdbool.h>
#include <stddef.h>

#include "core/kernel/device.h"

/* Returns the bucket for @key, or NULL. */
static inline const struct kobjc_bucket *
kobjc_find_bucket(const struct kobjc_table *table, uintptr_t key)
{
	for (uintptr_t at = key;; at += sizeof(struct kobjc_bucket)) {
		const struct kobjc_bucket *bucket =
			(const void *)((const char *)table->buckets +
				       (at & table->mask));
		uintptr_t found =
			__atomic_load_n(&bucket->selector, __ATOMIC_ACQUIRE);

		if (__builtin_expect(found == key, 1))
			return bucket;
		if (!found)
			return NULL;
	}
}

/* Returns whether @table has a bucket for @key. Its @imp may be a marker. */
static inline bool kobjc_probe(const struct kobjc_table *table, uintptr_t key,
			       uintptr_t *imp)
{
	const struct kobjc_bucket *bucket = kobjc_find_bucket(table, key);

	if (bucket)
		*imp = __atomic_load_n(&bucket->imp, __ATOMIC_ACQUIRE);
	return bucket;
}

/* Returns whether @table, if any, has the answer. Zero stands for no method. */
static inline bool kobjc_probe_answer(const struct kobjc_table *table,
				      uintptr_t key, uintptr_t *imp)
{
	if (!table || !kobjc_probe(table, key, imp) ||
	    *imp == kobjc_front_end.miss_imp)
		return false;
	if (*imp == kobjc_front_end.forward_imp)
		*imp = 0;
	return true;
}

#endif /* KOBJC_CORE_DISPATCH_PROBE_H */
