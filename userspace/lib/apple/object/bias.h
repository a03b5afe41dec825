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
			   owner != KOBJC_HAS_GUESTS))
		kobjc_share_slab(obj);
}

/* @obj, which may be anywhere, is about to become an object. */
void kobjc_admit_guest(const void *obj);

/*
 * Between these two, no other thread frees a weakly referenced object of a slab
 * that this one is seen to own. Nothing may wait or take a lock there.
 */
static inline bool kobjc_begin_peek(struct kobjc_home *home)
{
	if (kobjc_unlikely(!home || home->is_peeking))
		return false;
	__atomic_store_n(&home->is_peeking, true, __ATOMIC_RELAXED);
	/* kobjc_barrier_all_threads() makes a real one of this. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return true;
}

static inline void kobjc_end_peek(struct kobjc_home *home)
{
	__atomic_store_n(&home->is_peeking, false, __ATOMIC_RELEASE);
}

#endif /* KOBJC_APPLE_OBJECT_BIAS_H */
