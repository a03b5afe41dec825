/* SPDX-License-Identifier: MIT */
/*
 * An object's count word: flags, and above them the references beyond the
 * first. A new object's word is zero, so allocation writes nothing.
 */
#ifndef KOBJC_APPLE_OBJECT_COUNT_H
#define KOBJC_APPLE_OBJECT_COUNT_H

#include <objc/objc.h>

#include "core/base/sanitizer.h"
#include "core/sidetable/sidetable.h"

#define KOBJC_COUNT_DEALLOCATING 0x1U
/* The object's stripe may have weak references to it, or its associations. */
#define KOBJC_COUNT_WEAK 0x2U
#define KOBJC_COUNT_ASSOCIATED 0x4U
#define KOBJC_COUNT_ONE 0x8U
/* A count that gets this far stays there, and the object is never freed. */
#define KOBJC_COUNT_SATURATED 0x80000000U
/* Stands for zero while the page is being given back: see sweep.c. */
#define KOBJC_COUNT_CLAIMED (KOBJC_COUNT_SATURATED | 0x40000000U)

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
	return kobjc_count_word_read(
		kobjc_side_word_find(obj, KOBJC_SIDE_COUNT));
}

/* Returns the word as it was. */
static inline uint32_t kobjc_count_mark(id obj, uint32_t flag)
{
	uint32_t *word = kobjc_side_word(obj, KOBJC_SIDE_COUNT);
	uint32_t seen = __atomic_load_n(word, __ATOMIC_ACQUIRE);

	do {
		if (kobjc_unlikely(seen == KOBJC_COUNT_CLAIMED))
			seen = kobjc_count_await(word);
	} while (!(seen & flag) &&
		 !kobjc_side_word_replace(word, &seen, seen | flag));
	return seen;
}

/* Fails if the word has one of the flags in @unless. */
static inline bool kobjc_count_up(id obj, uint32_t unless)
{
	uint32_t *word = kobjc_side_word(obj, KOBJC_SIDE_COUNT);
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
static inline bool kobjc_count_down(id obj)
{
	kobjc_happens_before(obj);
	if (!kobjc_count_word_down(kobjc_side_word(obj, KOBJC_SIDE_COUNT)))
		return false;
	kobjc_happens_after(obj);
	return true;
}

static inline bool kobjc_is_deallocating(id obj)
{
	return kobjc_count_read(obj) & KOBJC_COUNT_DEALLOCATING;
}

#endif /* KOBJC_APPLE_OBJECT_COUNT_H */
