/* SPDX-License-Identifier: MIT */
/* Lists the blocks that glibc's malloc() has handed out in a stopped process. */
#ifndef KOBJC_TOOLS_BLOCKS_H
#define KOBJC_TOOLS_BLOCKS_H

#include "target/maps.h"

/* Every block has at least this many. */
#define BLOCK_WORDS 3

/*
 * @size is as malloc_usable_size() gives it. Small blocks that are free but still
 * in one of malloc's caches are included, with their first word overwritten.
 */
typedef void block_fn(void *context, const uint64_t words[BLOCK_WORDS],
		      uint64_t size);

/*
 * Returns false, perhaps after some blocks, if the heap makes no sense: it is
 * another allocator's, or corrupt, or a thread was stopped while changing it.
 */
bool list_blocks(pid_t pid, const struct maps *maps, block_fn *found,
		 void *context);

#endif /* KOBJC_TOOLS_BLOCKS_H */
