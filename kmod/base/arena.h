/* SPDX-License-Identifier: GPL-2.0-only */
/* The memory that a runtime shares with its process, which can only read it. */
#ifndef KOBJC_ARENA_H
#define KOBJC_ARENA_H

#include <linux/types.h>
#include <linux/xarray.h>
#include <uapi/linux/kobjc.h>

#include "limits.h"

struct kobjc_runtime;

/**
 * struct kobjc_arena - Pages are added as needed, and stay until the end
 * @extents: The first @extent_count are constant, and read without the lock.
 * @extent_count: Published after the extent that it adds.
 * @header: Its first bytes. Constant.
 * @granules: The kernel address of each granule in use. Written under the
 *            runtime's lock, read without it by the fault handler.
 * @size: Bytes in @extents. This and the rest are under the runtime's lock.
 * @used: Bytes in @granules.
 * @table_next: Where the next table goes.
 * @table_end: Where the room for it ends.
 */
struct kobjc_arena {
	struct kobjc_extent extents[KOBJC_MAX_EXTENTS];
	unsigned int extent_count;
	struct kobjc_arena_header *header;
	struct xarray granules;
	u32 size;
	u32 used;
	u32 table_next;
	u32 table_end;
};

/* Where the process has @offset, which is in use. */
static inline u64 kobjc_arena_address(const struct kobjc_arena *arena,
				      u32 offset)
{
	const struct kobjc_extent *extent = arena->extents;

	while (offset - extent->offset >= extent->size)
		extent++;
	return extent->address + (offset - extent->offset);
}

/* The reverse. Returns zero, where the header is, for an address outside. */
static inline u32 kobjc_arena_offset(const struct kobjc_arena *arena,
				     u64 address)
{
	/* Pairs with the release in add_extent(). */
	unsigned int count = smp_load_acquire(&arena->extent_count);
	const struct kobjc_extent *extent;

	for (extent = arena->extents; count--; extent++)
		if (address - extent->address < extent->size)
			return extent->offset + (address - extent->address);
	return 0;
}

static inline u32 kobjc_table_size(u32 buckets)
{
	return sizeof(struct kobjc_table) +
	       buckets * sizeof(struct kobjc_bucket);
}

int kobjc_arena_start(struct kobjc_runtime *rt, u64 address, u32 size);
int kobjc_arena_extend(struct kobjc_runtime *rt,
		       const struct kobjc_extent *extent);
int kobjc_arena_clone(struct kobjc_runtime *to, struct kobjc_runtime *from);
void kobjc_arena_destroy(struct kobjc_runtime *rt);

void *kobjc_arena_at(struct kobjc_arena *arena, u32 offset);
int kobjc_arena_grow(struct kobjc_runtime *rt, u32 size, u32 *offset);
u32 kobjc_arena_alloc_table(struct kobjc_runtime *rt, u32 buckets);

void kobjc_arena_names_changed(struct kobjc_runtime *rt);
void kobjc_arena_journal(struct kobjc_runtime *rt, u64 cls, u64 subject);

#endif /* KOBJC_ARENA_H */
