// SPDX-License-Identifier: MIT
/* The heap is known by the mark on its chunks, so this needs no symbol. */

#include <stdlib.h>
#include <string.h>

#include <apple/object/heap-format.h>

#include "cells.h"
#include "target/memory.h"
#include "target/process.h"

struct walk {
	pid_t pid;
	cell_fn *found;
	void *context;
	struct kobjc_chunk chunk;
	uint64_t slab[KOBJC_SLAB_SIZE / sizeof(uint64_t)];
};

static void walk_slab(struct walk *walk, const struct kobjc_slab *slab,
		      uint64_t address)
{
	if (slab->cell_size < KOBJC_MIN_CELL ||
	    slab->carved > KOBJC_SLAB_SIZE ||
	    !read_memory(walk->pid, walk->slab, remote(address), slab->carved))
		return;
	for (size_t at = KOBJC_FIRST_CELL; at < slab->carved;
	     at += slab->cell_size)
		walk->found(walk->context, walk->slab[at / sizeof(uint64_t)],
			    slab->cell_size);
}

/* Returns false if there is no chunk at @address. */
static bool walk_chunk(struct walk *walk, uint64_t address)
{
	if (!READ(walk->pid, walk->chunk, remote(address)) ||
	    walk->chunk.magic != KOBJC_CHUNK_MAGIC)
		return false;
	for (size_t i = 1; i < KOBJC_CHUNK_SLABS; i++)
		walk_slab(walk, &walk->chunk.slabs[i],
			  address + i * KOBJC_SLAB_SIZE);
	return true;
}

void list_cells(pid_t pid, const struct maps *maps, cell_fn *found,
		void *context)
{
	struct walk *walk = allocate(sizeof(*walk));
	uint64_t at = 0;

	walk->pid = pid;
	walk->found = found;
	walk->context = context;
	/* The heap starts a mapping, and may go on through several. */
	for (size_t i = 0; i < maps->count; i++) {
		const struct mapping *mapping = &maps->mappings[i];

		if (mapping->start < at || mapping->start % KOBJC_CHUNK_SIZE ||
		    mapping->inode || strncmp(mapping->access, "rw", 2) != 0)
			continue;
		for (at = mapping->start; walk_chunk(walk, at);)
			at += KOBJC_CHUNK_SIZE;
	}
	free(walk);
}
