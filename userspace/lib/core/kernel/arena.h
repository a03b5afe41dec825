/* SPDX-License-Identifier: MIT */
/* The process's mappings of the arena, which grows by one extent at a time. */
#ifndef KOBJC_CORE_KERNEL_ARENA_H
#define KOBJC_CORE_KERNEL_ARENA_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/kobjc.h>

/* A header of zeros until the device is open. */
extern const struct kobjc_arena_header *kobjc_arena;

/* Whether @pointer is to one of the kernel's names or tables. Takes no lock. */
static inline bool kobjc_arena_contains(const void *pointer)
{
	const struct kobjc_extent *extents =
		__atomic_load_n(&kobjc_arena, __ATOMIC_ACQUIRE)->extents;

	for (int i = 0; i < KOBJC_MAX_EXTENTS; i++) {
		uint32_t size =
			__atomic_load_n(&extents[i].size, __ATOMIC_ACQUIRE);

		if (!size)
			break;
		if ((uintptr_t)pointer - extents[i].address < size)
			return true;
	}
	return false;
}

bool kobjc_arena_exists(void);

/* Sends @request to @fd with a first extent, and maps that. Or gives -errno. */
int kobjc_arena_create(int fd, struct kobjc_create *request);

/*
 * For a request that found the arena full at @size bytes. Returns whether it is
 * now larger. Safe in a signal handler.
 */
bool kobjc_arena_grow(uint32_t size);

/* Notes the extents, which the child of a fork cannot read from the header. */
void kobjc_arena_prepare_fork(void);
/* Maps them in the child, from @fd or with -1 as zeros. Or gives -errno. */
int kobjc_arena_map_again(int fd);

#endif /* KOBJC_CORE_KERNEL_ARENA_H */
