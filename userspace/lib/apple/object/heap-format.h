/* SPDX-License-Identifier: MIT */
/*
 * The layout of the object heap, which "kobjc heap" reads too.
 *
 * The heap is one run of aligned chunks, and a chunk is a run of slabs, of which
 * the first describes the others. A slab is cut into cells of one size. A cell
 * starts with its object, and ends with the header of the next.
 */
#ifndef KOBJC_APPLE_OBJECT_HEAP_FORMAT_H
#define KOBJC_APPLE_OBJECT_HEAP_FORMAT_H

#include <stdint.h>
#include <sys/queue.h>

#define KOBJC_SLAB_SIZE (64UL << 10)
#define KOBJC_CHUNK_SLABS 32
#define KOBJC_CHUNK_SIZE (KOBJC_CHUNK_SLABS * KOBJC_SLAB_SIZE)
#define KOBJC_CHUNK_MAGIC 0x706165686a626f6bUL

#define KOBJC_CELL_STEP 16UL
#define KOBJC_MIN_CELL 32UL
#define KOBJC_MAX_CELL 512UL
/* Where a slab's cells start. Each is as aligned as its size, up to this. */
#define KOBJC_FIRST_CELL 64UL

/* Just before each object. It is zero for a new one. */
struct kobjc_cell_header {
	/* See extras.c. */
	uint32_t extras;
	/* See count.h. */
	uint32_t count;
};

struct kobjc_free_cell {
	/* NULL, so that nothing takes the cell for an object. */
	void *isa;
	struct kobjc_free_cell *next;
};

/* The cells of a slab that threads other than its home's have freed. */
union kobjc_returned {
	struct {
		/* The offset of the first in the slab. */
		uint16_t first;
		uint16_t count;
	};
	uint32_t word;
};

/*
 * The thread that has @home writes @free, @used and @carved, and any thread may
 * swap @returned. The rest changes under kobjc_tree_lock.
 */
struct kobjc_slab {
	struct kobjc_free_cell *free;
	/* NULL while it is empty. */
	struct kobjc_home *home;
	/* Cells that are not in @free, the returned ones included. */
	int32_t used;
	union kobjc_returned returned;
	/* With no more live objects than this, it needs kobjc_heap_refile(). */
	int32_t trigger;
	uint32_t cell_size;
	/* The offset from which its memory has not been cut into cells yet. */
	uint32_t carved;
	LIST_ENTRY(kobjc_slab) link;
} __attribute__((aligned(64)));

struct kobjc_chunk {
	/* For each slab, who may count without atomics: see bias.h. */
	void *owners[KOBJC_CHUNK_SLABS];
	uint64_t magic;
	struct kobjc_slab slabs[KOBJC_CHUNK_SLABS];
};

#endif /* KOBJC_APPLE_OBJECT_HEAP_FORMAT_H */
