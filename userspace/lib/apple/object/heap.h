/* SPDX-License-Identifier: MIT */
/*
 * The object heap, where an object has its count beside it. Each thread has a
 * home with slabs of its own, so it allocates and frees without a lock.
 */
#ifndef KOBJC_APPLE_OBJECT_HEAP_H
#define KOBJC_APPLE_OBJECT_HEAP_H

#include <stdbool.h>
#include <stddef.h>

#include "apple/abi/tagged.h"
#include "core/sidetable/sidetable.h"
#include "core/sidetable/zombie.h"
#include "heap-format.h"

#define KOBJC_CELL_SIZES (KOBJC_MAX_CELL / KOBJC_CELL_STEP + 1)

/* A slab's owner is its home, and may then become each of these in turn. */
#define KOBJC_BEING_SHARED ((void *)1)
#define KOBJC_SHARED ((void *)2)
/* Shared, and some object lies inside another's cell, with no header. */
#define KOBJC_HAS_NESTED ((void *)3)

/* It outlives its thread, and passes to a later one. */
struct kobjc_home {
	/* By cell size: the slab that cells are taken from. */
	struct kobjc_slab *current[KOBJC_CELL_SIZES];
	/* An object that a weak load is looking at, without a lock: see bias.h. */
	const void *hazard;

	/* These are under kobjc_tree_lock. First, the other slabs that have room. */
	LIST_HEAD(, kobjc_slab) partial[KOBJC_CELL_SIZES];
	bool is_vacant;
	struct kobjc_home *next;
};

extern KOBJC_HIDDEN struct kobjc_heap {
	uintptr_t base;
	/* How much is mapped. It never shrinks. */
	size_t size;
	/* A copy of __rseq_offset, which would take two loads. */
	ptrdiff_t rseq_offset;
} kobjc_heap;

/* NULL until the thread first allocates. */
extern KOBJC_HIDDEN __thread struct kobjc_home *kobjc_home;

/* Until this has been called, there is no heap. */
void kobjc_heap_prepare(void);

/* False for nil and for a tagged pointer. */
static inline bool kobjc_in_heap(const void *pointer)
{
	if (KOBJC_TAG_BITS && kobjc_is_tagged(pointer))
		return false;
	return kobjc_untagged(pointer) - kobjc_heap.base <
	       __atomic_load_n(&kobjc_heap.size, __ATOMIC_RELAXED);
}

static inline struct kobjc_chunk *kobjc_chunk_of(const void *pointer)
{
	return (struct kobjc_chunk *)(kobjc_untagged(pointer) &
				      -KOBJC_CHUNK_SIZE);
}

static inline size_t kobjc_slab_index(const void *pointer)
{
	return (uintptr_t)pointer / KOBJC_SLAB_SIZE % KOBJC_CHUNK_SLABS;
}

static inline struct kobjc_slab *kobjc_slab_of(const void *pointer)
{
	return &kobjc_chunk_of(pointer)->slabs[kobjc_slab_index(pointer)];
}

static inline void **kobjc_owner_of(const void *pointer)
{
	return &kobjc_chunk_of(pointer)->owners[kobjc_slab_index(pointer)];
}

static inline struct kobjc_cell_header *kobjc_header_of(const void *cell)
{
	return (struct kobjc_cell_header *)cell - 1;
}

static inline bool kobjc_starts_cell(const void *pointer)
{
	return !(((uintptr_t)pointer % KOBJC_SLAB_SIZE - KOBJC_FIRST_CELL) %
		 kobjc_slab_of(pointer)->cell_size);
}

static inline bool kobjc_has_nested(const void *pointer)
{
	return __atomic_load_n(kobjc_owner_of(pointer), __ATOMIC_RELAXED) ==
	       KOBJC_HAS_NESTED;
}

/* For an object that may be anywhere. */
static inline bool kobjc_has_header(const void *obj)
{
	return kobjc_in_heap(obj) &&
	       (kobjc_likely(!kobjc_has_nested(obj)) || kobjc_starts_cell(obj));
}

/* The cell that holds @size bytes. @alignment is a power of two. */
static inline size_t kobjc_cell_size(size_t size, size_t alignment)
{
	if (kobjc_unlikely(size > KOBJC_MAX_CELL ||
			   alignment > KOBJC_FIRST_CELL))
		return SIZE_MAX;
	if (alignment < KOBJC_CELL_STEP)
		alignment = KOBJC_CELL_STEP;
	size = (size + sizeof(struct kobjc_cell_header) + alignment - 1) &
	       -alignment;
	return size < KOBJC_MIN_CELL ? KOBJC_MIN_CELL : size;
}

/* Returns NULL if the current slab has no free cell, or if @cell_size is zero. */
static inline void *kobjc_heap_take(size_t cell_size)
{
	struct kobjc_home *home = kobjc_home;
	struct kobjc_slab *slab =
		home ? home->current[cell_size / KOBJC_CELL_STEP] : NULL;
	struct kobjc_free_cell *cell = slab ? slab->free : NULL;

	if (kobjc_likely(cell)) {
		slab->free = cell->next;
		slab->used++;
		*kobjc_header_of(cell) = (struct kobjc_cell_header){};
	}
	return cell;
}

/* Tries to get a current slab that has a free cell. */
void kobjc_heap_refill(size_t cell_size);

/* Returns NULL if it is too large, or if there is no heap. Clears only the header. */
static inline void *kobjc_heap_alloc(size_t cell_size)
{
	void *cell;

	if (kobjc_unlikely(cell_size > KOBJC_MAX_CELL))
		return NULL;
	cell = kobjc_heap_take(cell_size);
	if (kobjc_likely(cell))
		return cell;
	kobjc_heap_refill(cell_size);
	return kobjc_heap_take(cell_size);
}

/* Puts @slab where its state calls for. It may be called for no reason. */
void kobjc_heap_refile(struct kobjc_slab *slab);
void kobjc_heap_return(struct kobjc_slab *slab, struct kobjc_free_cell *cell);

static inline void kobjc_heap_put(void *memory)
{
	struct kobjc_free_cell *cell = (void *)kobjc_untagged(memory);
	struct kobjc_slab *slab = kobjc_slab_of(cell);
	union kobjc_returned returned;
	int32_t used;

	cell->isa = NULL;
	if (kobjc_unlikely(slab->home != kobjc_home)) {
		kobjc_heap_return(slab, cell);
		return;
	}
	cell->next = slab->free;
	slab->free = cell;
	used = slab->used - 1;
	/* From this store on, another thread may retire the slab. */
	__atomic_store_n(&slab->used, used, __ATOMIC_RELEASE);
	returned.word = __atomic_load_n(&slab->returned.word, __ATOMIC_RELAXED);
	if (kobjc_unlikely(used - returned.count <=
			   __atomic_load_n(&slab->trigger, __ATOMIC_RELAXED)))
		kobjc_heap_refile(slab);
}

/* For memory of the heap's, or of malloc()'s. */
static inline void kobjc_heap_free(void *memory)
{
	if (kobjc_likely(kobjc_in_heap(memory)))
		kobjc_heap_put(memory);
	else
		kobjc_free_object(memory);
}

#endif /* KOBJC_APPLE_OBJECT_HEAP_H */
