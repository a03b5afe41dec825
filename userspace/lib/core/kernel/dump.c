// SPDX-License-Identifier: MIT
/*
 * A core dump has all of a mapping or none of it, and most of the arena is unused.
 * So the used part is split off, at a power of two, for the module to have dumped.
 */

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>

#include "arena.h"
#include "dump.h"

/* Where the last split is. A thread that lowers it costs one more system call. */
static size_t dumped;

/* Any advice splits a mapping, and this is true. Only a core dump suffers if it fails. */
static void split(const void *arena, size_t offset)
{
	int saved_errno = errno;

	if (offset && offset < kobjc_arena_size)
		madvise((void *)arena, offset, MADV_RANDOM);
	errno = saved_errno;
}

void kobjc_extend_dump(const struct kobjc_arena_header *arena)
{
	size_t used = __atomic_load_n(&arena->used, __ATOMIC_RELAXED);
	size_t offset = KOBJC_ARENA_PIECE;

	if (used <= __atomic_load_n(&dumped, __ATOMIC_RELAXED))
		return;
	while (offset < used)
		offset *= 2;
	split(arena, offset);
	__atomic_store_n(&dumped, offset, __ATOMIC_RELAXED);
}

void kobjc_restore_dump(const struct kobjc_arena_header *arena)
{
	split(arena, dumped);
}
