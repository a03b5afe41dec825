/* SPDX-License-Identifier: MIT */
/*
 * An object's count word: flags, and above them the references beyond the
 * first. It is in the header of an object of the heap, and in the side table for
 * any other. A new object's word is zero.
 */
#ifndef KOBJC_APPLE_OBJECT_COUNT_H
#define KOBJC_APPLE_OBJECT_COUNT_H

#include <objc/objc.h>

#include "apple/abi/tagged.h"
#include "bias.h"
#include "core/base/sanitizer.h"
#include "core/sidetable/sidetable.h"

#define KOBJC_COUNT_DEALLOCATING 0x1U
/* The object's extras may have weak references to it, or associations. */
#define KOBJC_COUNT_WEAK 0x2U
#define KOBJC_COUNT_ASSOCIATED 0x4U
#define KOBJC_COUNT_ONE 0x8U
/* A count that gets this far stays there, and the object is never freed. */
#define KOBJC_COUNT_SATURATED 0x80000000U
/* Stands for zero while the page is being given back: see sweep.c. */
#define KOBJC_COUNT_CLAIMED (KOBJC_COUNT_SATURATED | 0x40000000U)

/* The slow path of kobjc_count_word_find(). */
uint32_t *kobjc_count_word_search(id obj);

/* For reading. NULL if the word has no memory yet, and so is zero. */
static inline uint32_t *kobjc_count_word_find(id obj)
{
	if (kobjc_likely(kobjc_in_heap(obj) && !kobjc_has_nested(obj)))
		return &kobjc_header_of(obj)->count;
	return kobjc_count_word_search(obj);
}

/* For writing, with kobjc_side_word_replace(). */
static inline uint32_t *kobjc_count_word(id obj)
{
	if (kobjc_in_heap(obj))
		kobjc_revoke_bias(obj);
	return kobjc_count_word_find(obj) ?:
		       kobjc_side_word_make(obj, KOBJC_SIDE_COUNT);
}

/* Returns the word, once it is no longer claimed. */
__attribute__((cold)) uint32_t kobjc_count_await(const uint32_t *word);

/* Set for good, tens of megabytes of objects ahead of the first claim. */
extern KOBJC_HIDDEN bool kobjc_sweeps_are_near;

static inline bool kobjc_may_be_claimed(void)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return kobjc_unlikely(
		__atomic_load_n(&kobjc_sweeps_are_near, __ATOMIC_RELAXED));
}

/* For a thread that slept so long that its plain store may have met a sweep. */
__attribute__((cold)) void kobjc_count_store_again(uint32_t *word);

static inline uint32_t kobjc_count_word_read(const uint32_t *word)
{
	uint32_t seen = word ? __atomic_load_n(word, __ATOMIC_ACQUIRE) : 0;

	return seen == KOBJC_COUNT_CLAIMED ? 0 : seen;
}

static inline uint32_t kobjc_count_read(id obj)
{
	return kobjc_count_word_read(kobjc_count_word_find(obj));
}

/* Returns the word as it was. */
static inline uint32_t kobjc_count_mark(id obj, uint32_t flag)
{
	uint32_t *word = kobjc_count_word(obj);
	uint32_t seen = __atomic_load_n(word, __ATOMIC_ACQUIRE);

	do {
		if (kobjc_unlikely(seen == KOBJC_COUNT_CLAIMED))
			seen = kobjc_count_await(word);
	} while (!(seen & flag) &&
		 !kobjc_side_word_replace(word, &seen, seen | flag));
	return seen;
}

/* Fails if the word has one of the flags in @unless. */
static inline __attribute__((always_inline)) bool
kobjc_count_up(id obj, uint32_t unless)
{
	uint32_t *word = kobjc_count_word(obj);
	uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);

	for (;;) {
		if (kobjc_unlikely(seen & (unless | KOBJC_COUNT_SATURATED))) {
			if (seen != KOBJC_COUNT_CLAIMED)
				return !(seen & unless);
			seen = kobjc_count_await(word);
		} else if (kobjc_side_word_replace(word, &seen,
						   seen + KOBJC_COUNT_ONE)) {
			return true;
		}
	}
}

/* The same for @obj in the heap. It also fails unless this thread owns the count. */
static inline bool kobjc_count_up_biased(id obj, uint32_t unless)
{
	uint32_t seen =
		__atomic_load_n(&kobjc_header_of(obj)->count, __ATOMIC_RELAXED);

	return !(seen & (unless | KOBJC_COUNT_SATURATED)) &&
	       kobjc_replace_biased(obj, seen, seen + KOBJC_COUNT_ONE);
}

static inline bool kobjc_count_word_down(uint32_t *word)
{
	uint32_t seen = __atomic_load_n(word, __ATOMIC_ACQUIRE);

	for (;;) {
		if (kobjc_unlikely(seen & KOBJC_COUNT_SATURATED)) {
			if (seen != KOBJC_COUNT_CLAIMED)
				return false;
			seen = kobjc_count_await(word);
		} else if (seen >= KOBJC_COUNT_ONE) {
			if (kobjc_side_word_replace(word, &seen,
						    seen - KOBJC_COUNT_ONE))
				return false;
		} else if (!seen && !kobjc_may_be_claimed()) {
			/* No other reference exists, strong or weak. */
			__atomic_store_n(word, KOBJC_COUNT_DEALLOCATING,
					 __ATOMIC_RELAXED);
			if (kobjc_may_be_claimed())
				kobjc_count_store_again(word);
			return true;
		} else if (seen & KOBJC_COUNT_DEALLOCATING) {
			return false;
		} else if (kobjc_side_word_replace(
				   word, &seen,
				   seen | KOBJC_COUNT_DEALLOCATING)) {
			return true;
		}
	}
}

/* True, once, when the last reference goes. */
static inline __attribute__((always_inline)) bool kobjc_count_down(id obj)
{
	kobjc_happens_before(obj);
	if (!kobjc_count_word_down(kobjc_count_word(obj)))
		return false;
	kobjc_happens_after(obj);
	return true;
}

static inline bool kobjc_is_deallocating(id obj)
{
	return kobjc_count_read(obj) & KOBJC_COUNT_DEALLOCATING;
}

/* The opposite, without a call. It may be false for no reason. */
static inline bool kobjc_is_plainly_alive(id obj)
{
	return kobjc_in_heap(obj) && !kobjc_has_nested(obj) &&
	       !(__atomic_load_n(&kobjc_header_of(obj)->count,
				 __ATOMIC_RELAXED) &
		 KOBJC_COUNT_DEALLOCATING);
}

#endif /* KOBJC_APPLE_OBJECT_COUNT_H */
