// SPDX-License-Identifier: MIT
/* An instance's alignment, and the references among its ivars. */
#include "layout.h"

#include <objc/objc-arc.h>

#include "heap.h"

#define MALLOC_ALIGNMENT_LOG2 __builtin_ctz(_Alignof(max_align_t))
#define MAX_ALIGNMENT_LOG2 (KOBJC_FACT_ALIGNMENT >> KOBJC_FACT_ALIGNMENT_SHIFT)

/* An ivar may give all ones, which stands for the alignment of a word. */
static uint32_t alignment_log2_of(const struct kobjc_ivar_list *list,
				  uint32_t log2)
{
	for (uint32_t i = 0; list && i < list->count; i++)
		if (list->ivars[i].alignment_log2 > log2 &&
		    list->ivars[i].alignment_log2 <= MAX_ALIGNMENT_LOG2)
			log2 = list->ivars[i].alignment_log2;
	return log2;
}

uint64_t kobjc_learn_layout(Class cls)
{
	uint64_t facts = KOBJC_FACT_LAYOUT_KNOWN;
	uint32_t log2 = 0;
	size_t cell_size;

	if (!kobjc_class_try_realize(cls))
		return 0;
	for (Class each = cls; each; each = class_getSuperclass(each)) {
		log2 = alignment_log2_of(each->ro->ivars, log2);
		if (each->ro->flags & KOBJC_RO_HAS_SET_LAYOUT)
			facts |= KOBJC_FACT_HAS_SET_LAYOUT;
	}
	if (log2 > MALLOC_ALIGNMENT_LOG2)
		facts |= log2 << KOBJC_FACT_ALIGNMENT_SHIFT;
	cell_size = kobjc_cell_size(kobjc_instance_size(kobjc_class_facts(cls)),
				    kobjc_facts_alignment(facts));
	if (cell_size <= KOBJC_MAX_CELL)
		facts |= cell_size / KOBJC_CELL_STEP << KOBJC_FACT_CELL_SHIFT;
	return __atomic_or_fetch(&cls->facts, facts, __ATOMIC_ACQ_REL);
}

/*
 * Each byte of @layout skips some words of a class's ivars, then marks some. One
 * that the program has set may go on past their end.
 */
static void for_marked_words(const struct kobjc_class_ro *ro,
			     const uint8_t *layout, id to, id from,
			     void (*visit)(id *to, id *from))
{
	size_t i = kobjc_word_aligned(ro->instance_start) / sizeof(id);
	size_t limit = ro->instance_size / sizeof(id);

	for (; layout && *layout; layout++) {
		i += *layout >> 4;
		for (size_t end = i + (*layout & 0xf); i < end && i < limit;
		     i++)
			visit((id *)to + i, (id *)from + i);
	}
}

static void copy_strong(id *to, id *from)
{
	*to = objc_retain(*from);
}

void kobjc_copy_references(id copy, id obj)
{
	for (Class cls = copy->isa; cls; cls = class_getSuperclass(cls)) {
		const struct kobjc_class_ro *ro = cls->ro;

		if (kobjc_has_strong_layout(ro))
			for_marked_words(ro, ro->ivar_layout, copy, obj,
					 copy_strong);
		if (kobjc_has_weak_layout(ro))
			for_marked_words(ro, ro->weak_ivar_layout, copy, obj,
					 objc_copyWeak);
	}
}

static void destroy_strong(id *word, id *same __attribute__((unused)))
{
	objc_storeStrong(word, nil);
}

static void destroy_weak(id *word, id *same __attribute__((unused)))
{
	objc_destroyWeak(word);
}

/* Weak ones first: a word that both layouts mark is weak, and then nil. */
void kobjc_destroy_references(id obj)
{
	for (Class cls = obj->isa; cls; cls = class_getSuperclass(cls)) {
		const struct kobjc_class_ro *ro = cls->ro;

		if (!(ro->flags & KOBJC_RO_HAS_SET_LAYOUT))
			continue;
		for_marked_words(ro, ro->weak_ivar_layout, obj, obj,
				 destroy_weak);
		for_marked_words(ro, ro->ivar_layout, obj, obj, destroy_strong);
	}
}
