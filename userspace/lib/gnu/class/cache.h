/* SPDX-License-Identifier: MIT */
/*
 * The word in a class that leads to its method cache: the table's address, above
 * the low bits of its mask. A send then reads one cache line of the table and
 * not two, and cannot pair one table with another's mask.
 */
#ifndef KOBJC_GNU_CLASS_CACHE_H
#define KOBJC_GNU_CLASS_CACHE_H

#include "core/base/sanitizer.h"
#include "core/dispatch/probe.h"
#include "gnu/abi/abi.h"
#include "gnu/abi/offsets.h"

/*
 * A send that hits runs nothing that could tell ThreadSanitizer what it has been
 * handed. So in its presence an initialized class gets a table that stays empty.
 */
static inline void kobjc_class_set_table(Class cls,
					 const struct kobjc_table *table)
{
	static const struct {
		struct kobjc_table header;
		struct kobjc_bucket buckets[2];
	} unfilled = { .header.mask = BUCKET_SIZE };

	if (kobjc_has_tsan() && table->mask)
		table = &unfilled.header;
	__atomic_store_n(&cls->cache,
			 (uintptr_t)table << KOBJC_MASK_BITS |
				 (uint16_t)table->mask,
			 __ATOMIC_RELEASE);
}

static inline const struct kobjc_table *kobjc_class_table(Class cls)
{
	return (const void *)(__atomic_load_n(&cls->cache, __ATOMIC_ACQUIRE) >>
			      KOBJC_MASK_BITS);
}

/*
 * What @cls has cached for @sel: a method or a marker. In a table too large for
 * the mask's bits, the first try is mostly in vain.
 */
static inline uintptr_t kobjc_cached_imp(Class cls, SEL sel)
{
	uintptr_t key =
		(uintptr_t)__atomic_load_n(&sel->name, __ATOMIC_ACQUIRE);
	uintptr_t word = __atomic_load_n(&cls->cache, __ATOMIC_ACQUIRE), imp;
	const struct kobjc_table *table =
		(const void *)(word >> KOBJC_MASK_BITS);
	const struct kobjc_bucket *bucket =
		(const void *)((const char *)table->buckets +
			       (uint16_t)(key & word));

	if (__builtin_expect(__atomic_load_n(&bucket->selector,
					     __ATOMIC_ACQUIRE) == key,
			     1))
		return __atomic_load_n(&bucket->imp, __ATOMIC_ACQUIRE);
	return kobjc_probe(table, key, &imp) ? imp : KOBJC_MISS_MARKER;
}

#endif /* KOBJC_GNU_CLASS_CACHE_H */
