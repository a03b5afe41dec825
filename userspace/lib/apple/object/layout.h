/* SPDX-License-Identifier: MIT */
/* What the ivars of a class and of its ancestors ask of an instance. */
#ifndef KOBJC_APPLE_OBJECT_LAYOUT_H
#define KOBJC_APPLE_OBJECT_LAYOUT_H

#include "apple/send/class.h"

/* Further bits of a class's facts. The first says that the rest are known. */
#define KOBJC_FACT_LAYOUT_KNOWN (1U << 24)
#define KOBJC_FACT_HAS_SET_LAYOUT (1U << 25)
/* The size of an instance's cell in steps, or zero if it needs too large a one. */
#define KOBJC_FACT_CELL_SHIFT 16
#define KOBJC_FACT_CELL (0xffU << KOBJC_FACT_CELL_SHIFT)
/* The base 2 logarithm of the alignment, or zero if malloc()'s is enough. */
#define KOBJC_FACT_ALIGNMENT_SHIFT 26
#define KOBJC_FACT_ALIGNMENT (0x1fU << KOBJC_FACT_ALIGNMENT_SHIFT)

uint64_t kobjc_learn_layout(Class cls);

/* kobjc_class_facts() with those bits, or zero if @cls cannot be realized. */
static inline uint64_t kobjc_instance_facts(Class cls)
{
	uint64_t facts =
		__atomic_load_n(&kobjc_class(cls)->facts, __ATOMIC_ACQUIRE);

	if (__builtin_expect(facts & KOBJC_FACT_LAYOUT_KNOWN, 1))
		return facts;
	return kobjc_learn_layout(cls);
}

static inline size_t kobjc_facts_alignment(uint64_t facts)
{
	return (size_t)1 << ((facts & KOBJC_FACT_ALIGNMENT) >>
			     KOBJC_FACT_ALIGNMENT_SHIFT);
}

static inline size_t kobjc_word_aligned(size_t size)
{
	return (size + sizeof(id) - 1) & -sizeof(id);
}

static inline size_t kobjc_instance_size(uint64_t facts)
{
	/* A root class may declare no isa, yet its instances have one. */
	return kobjc_word_aligned(kobjc_facts_size(facts)) ?: sizeof(Class);
}

/* Whether the strong, or the weak, layout of a class says who owns what. */
static inline bool kobjc_has_strong_layout(const struct kobjc_class_ro *ro)
{
	return ro->flags & (KOBJC_RO_IS_ARC | KOBJC_RO_HAS_SET_LAYOUT);
}

static inline bool kobjc_has_weak_layout(const struct kobjc_class_ro *ro)
{
	return kobjc_has_strong_layout(ro) ||
	       ro->flags & KOBJC_RO_HAS_WEAK_WITHOUT_ARC;
}

/* Gives @copy, which has the bytes of @obj, references of its own. */
void kobjc_copy_references(id copy, id obj);

/* Ends the references that class_setIvarLayout() and its kin have described. */
void kobjc_destroy_references(id obj);

#endif /* KOBJC_APPLE_OBJECT_LAYOUT_H */
