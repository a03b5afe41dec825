/* SPDX-License-Identifier: MIT */
/*
 * Words of state for any address, found without a lock.
 *
 * An object's memory may be the caller's, with no room for a count or a
 * monitor. So each 8 bytes of address space have words in
 * a three-level radix tree, whose nodes are mapped on demand and never unmapped.
 * Zero is every word's resting value, so only pages in use take memory.
 *
 * A leaf keeps each kind of word apart, and within a kind the two halves of
 * each 16 bytes. Counting objects from malloc() then touches one part in four.
 */
#ifndef KOBJC_CORE_SIDETABLE_SIDETABLE_H
#define KOBJC_CORE_SIDETABLE_SIDETABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/single_threaded.h>

#include "arch/cpu.h"
#include "core/base/compiler.h"

enum kobjc_side_kind { KOBJC_SIDE_COUNT, KOBJC_SIDE_MONITOR, KOBJC_SIDE_KINDS };

#define KOBJC_LEAF_SHIFT 21
#define KOBJC_BRANCH_SHIFT 35
#define KOBJC_LEAF_WORDS (1UL << (KOBJC_LEAF_SHIFT - 4))
#define KOBJC_BRANCH_LEAVES (1UL << (KOBJC_BRANCH_SHIFT - KOBJC_LEAF_SHIFT))
#define KOBJC_ROOT_BRANCHES (1UL << (KOBJC_ADDRESS_BITS - KOBJC_BRANCH_SHIFT))

struct kobjc_side_leaf {
	uint32_t words[KOBJC_SIDE_KINDS][2][KOBJC_LEAF_WORDS];
};

extern KOBJC_HIDDEN void *kobjc_side_root[KOBJC_ROOT_BRANCHES];

/* Without the tag that a memory checker may have given it. */
static inline uintptr_t kobjc_untagged(const void *pointer)
{
	return (uintptr_t)pointer << KOBJC_TAG_BITS >> KOBJC_TAG_BITS;
}

/* NULL if the word has no memory yet, and so is zero. */
static inline uint32_t *kobjc_side_word_find(const void *pointer,
					     enum kobjc_side_kind kind)
{
	uintptr_t address = kobjc_untagged(pointer);
	struct kobjc_side_leaf *leaf;
	uint32_t *word;
	void **branch;

	if (kobjc_unlikely(address >> KOBJC_BRANCH_SHIFT >=
			   KOBJC_ROOT_BRANCHES))
		return NULL;
	branch =
		__atomic_load_n(&kobjc_side_root[address >> KOBJC_BRANCH_SHIFT],
				__ATOMIC_ACQUIRE);
	if (kobjc_unlikely(!branch))
		return NULL;
	leaf = __atomic_load_n(
		&branch[(address >> KOBJC_LEAF_SHIFT) % KOBJC_BRANCH_LEAVES],
		__ATOMIC_ACQUIRE);
	if (kobjc_unlikely(!leaf))
		return NULL;
	word = &leaf->words[kind][address / 8 % 2]
			   [address / 16 % KOBJC_LEAF_WORDS];
	if (!word)
		__builtin_unreachable();
	return word;
}

__attribute__((cold)) uint32_t *kobjc_side_word_make(const void *pointer,
						     enum kobjc_side_kind kind);

static inline uint32_t *kobjc_side_word(const void *pointer,
					enum kobjc_side_kind kind)
{
	return kobjc_side_word_find(pointer, kind) ?:
		       kobjc_side_word_make(pointer, kind);
}

/* Compare and exchange, which costs less until there is a second thread. */
static inline bool kobjc_side_word_replace(uint32_t *word, uint32_t *seen,
					   uint32_t value)
{
	if (__libc_single_threaded)
		return kobjc_replace_locally(word, seen, value);
	return __atomic_compare_exchange_n(word, seen, value, false,
					   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

#endif /* KOBJC_CORE_SIDETABLE_SIDETABLE_H */
