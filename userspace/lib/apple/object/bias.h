/* SPDX-License-Identifier: MIT */
/*
 * Biased counting. Most objects never leave the thread that made them, so that
 * thread owns the counts of its slabs, and changes them without a bus lock. The
 * first other thread that needs to write one shares the whole slab, for as long
 * as it holds any object.
 */
#ifndef KOBJC_APPLE_OBJECT_BIAS_H
#define KOBJC_APPLE_OBJECT_BIAS_H

#include "arch/cpu.h"
#include "heap.h"

/* For @obj in the heap. It may fail for no reason. */
static inline bool kobjc_replace_biased(const void *obj, uint32_t seen,
					uint32_t value)
{
	return kobjc_replace_if_owner(&kobjc_header_of(obj)->count, seen, value,
				      kobjc_owner_of(obj), kobjc_home,
				      kobjc_heap.rseq_offset);
}

/* Safe in a signal handler. */
__attribute__((cold)) void kobjc_share_slab(const void *obj);

/* For @obj in the heap: lets this thread change its count atomically. */
static inline void kobjc_revoke_bias(const void *obj)
{
	void *owner = __atomic_load_n(kobjc_owner_of(obj), __ATOMIC_ACQUIRE);

	if (kobjc_unlikely(owner != KOBJC_SHARED && owner != kobjc_home &&
			   owner != KOBJC_HAS_NESTED))
		kobjc_share_slab(obj);
}

/* @obj is about to become an object, perhaps inside the cell of another. */
void kobjc_note_nested(const void *obj);

/*
 * A hazard pointer. If this returns true, this thread owns the count of @obj,
 * which a weak variable has just held, and no other thread frees it until
 * kobjc_end_hazard(). It fails in a signal handler that has interrupted one.
 */
static inline bool kobjc_begin_hazard(const void *obj)
{
	struct kobjc_home *home = kobjc_home;

	if (!KOBJC_HAS_OWNERS ||
	    kobjc_unlikely(!kobjc_in_heap(obj) || !home || home->hazard))
		return false;
	__atomic_store_n(&home->hazard, obj, __ATOMIC_RELAXED);
	/* Whoever frees it must first share the slab, which makes this a real fence. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (kobjc_likely(__atomic_load_n(kobjc_owner_of(obj),
					 __ATOMIC_ACQUIRE) == home))
		return true;
	__atomic_store_n(&home->hazard, NULL, __ATOMIC_RELAXED);
	return false;
}

static inline void kobjc_end_hazard(void)
{
	__atomic_store_n(&kobjc_home->hazard, NULL, __ATOMIC_RELEASE);
}

/* Before @obj, which may be anywhere and has had weak references, is freed. */
void kobjc_await_hazard(const void *obj);

#endif /* KOBJC_APPLE_OBJECT_BIAS_H */
