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
 * @base: Its address in the process. Constant.
 * @size: Constant.
 * @header: Its first bytes. Constant.
 * @granules: The kernel address of each granule in use. Written under the
 *            runtime's lock, read without it by the fault handler.
 * @used: Bytes in @granules. This and the rest are under the runtime's lock.
 * @table_next: Where the next table goes.
 * @table_end: Where the room for it ends.
 * @free_tables: For each order, a chain of tables whose classes are gone.
 */
struct kobjc_arena {
	u64 base;
	u32 size;
	struct kobjc_arena_header *header;
	struct xarray granules;
	u32 used;
	u32 table_next;
	u32 table_end;
	u32 free_tables[KOBJC_MAX_TABLE_ORDER + 1];
};

static inline u32 kobjc_table_buckets(const struct kobjc_table *table)
{
	return table->mask / sizeof(struct kobjc_bucket) + 1;
}

static inline u32 kobjc_table_size(u32 buckets)
{
	return sizeof(struct kobjc_table) +
	       buckets * sizeof(struct kobjc_bucket);
}

void kobjc_arena_init(struct kobjc_arena *arena, u64 base, u32 size);
int kobjc_arena_start(struct kobjc_runtime *rt);
int kobjc_arena_clone(struct kobjc_runtime *to, struct kobjc_runtime *from);
void kobjc_arena_destroy(struct kobjc_runtime *rt);

void *kobjc_arena_at(struct kobjc_arena *arena, u32 offset);
int kobjc_arena_grow(struct kobjc_runtime *rt, u32 size, u32 *offset);

u32 kobjc_arena_alloc_table(struct kobjc_runtime *rt, unsigned int order);
void kobjc_arena_free_table(struct kobjc_runtime *rt, u32 offset);

void kobjc_arena_names_changed(struct kobjc_runtime *rt);
void kobjc_arena_journal(struct kobjc_runtime *rt, u64 cls, u64 subject);

#endif /* KOBJC_ARENA_H */
