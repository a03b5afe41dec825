// SPDX-License-Identifier: GPL-2.0-only
/*
 * The arena grows by chunks of whole granules, each contiguous in the kernel as
 * well as in the process. No chunk is freed before the runtime, so a kernel
 * address in the arena never goes stale. The process cannot write to it, so
 * the kernel trusts what it reads there.
 */

#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/vmalloc.h>

#include "arena.h"
#include "reader.h"
#include "runtime.h"

#define GRANULE KOBJC_ARENA_GRANULE
#define CHUNK_START XA_MARK_0

void kobjc_arena_init(struct kobjc_arena *arena, u64 base, u32 size)
{
	arena->base = base;
	arena->size = size;
	xa_init_flags(&arena->granules, XA_FLAGS_ACCOUNT);
}

/* Returns NULL beyond the part in use. Needs no lock. */
void *kobjc_arena_at(struct kobjc_arena *arena, u32 offset)
{
	void *granule = xa_load(&arena->granules, offset / GRANULE);

	return granule ? granule + offset % GRANULE : NULL;
}

/* Adds a zeroed chunk of @size bytes, a multiple of the granule. */
int kobjc_arena_grow(struct kobjc_runtime *rt, u32 size, u32 *offset)
{
	struct kobjc_arena *arena = &rt->arena;
	u32 first = arena->used / GRANULE;
	void *chunk;
	int err;
	u32 i;

	lockdep_assert_held(&rt->lock);

	if (size > arena->size - arena->used)
		return kobjc_exceeded(rt, KOBJC_LIMIT_ARENA, arena->size);

	/* A granule can be mapped once it is stored, so no store may fail. */
	for (i = 0; i < size / GRANULE; i++) {
		err = xa_reserve(&arena->granules, first + i, KOBJC_GFP);
		if (err)
			return err;
	}

	err = kobjc_charge(rt, size);
	if (err)
		return err;
	chunk = __vmalloc(size, KOBJC_GFP | __GFP_ZERO);
	if (!chunk) {
		kobjc_uncharge(rt, size);
		return -ENOMEM;
	}

	for (i = 0; i < size / GRANULE; i++)
		xa_store(&arena->granules, first + i, chunk + i * GRANULE,
			 KOBJC_GFP);
	xa_set_mark(&arena->granules, first, CHUNK_START);

	*offset = arena->used;
	arena->used += size;
	/* The first chunk is to hold the header. A clone's is copied with it. */
	if (arena->header)
		WRITE_ONCE(arena->header->used, arena->used);
	return 0;
}

/* The header shares the first chunk with tables, so no table is at zero. */
int kobjc_arena_start(struct kobjc_runtime *rt)
{
	struct kobjc_arena *arena = &rt->arena;
	u32 offset;
	int err;

	err = kobjc_arena_grow(rt, GRANULE, &offset);
	if (err)
		return err;

	arena->header = kobjc_arena_at(arena, 0);
	arena->header->used = arena->used;
	/* The header's last cache line is its own. */
	arena->table_next = ALIGN(sizeof(*arena->header), SZ_256);
	arena->table_end = GRANULE;
	return 0;
}

static u32 chunk_size(struct kobjc_arena *arena, unsigned long first)
{
	unsigned long next = first;

	if (!xa_find_after(&arena->granules, &next, ULONG_MAX, CHUNK_START))
		next = arena->used / GRANULE;
	return (next - first) * GRANULE;
}

int kobjc_arena_clone(struct kobjc_runtime *to, struct kobjc_runtime *from)
{
	struct kobjc_arena *copy = &to->arena, *arena = &from->arena;
	unsigned long first;
	void *chunk;

	xa_for_each_marked(&arena->granules, first, chunk, CHUNK_START) {
		u32 size = chunk_size(arena, first);
		u32 offset;
		int err;

		if (kobjc_yield())
			return -EINTR;
		err = kobjc_arena_grow(to, size, &offset);
		if (err)
			return err;
		memcpy(kobjc_arena_at(copy, offset), chunk, size);
	}

	copy->header = kobjc_arena_at(copy, 0);
	copy->table_next = arena->table_next;
	copy->table_end = arena->table_end;
	memcpy(copy->free_tables, arena->free_tables,
	       sizeof(copy->free_tables));
	return 0;
}

void kobjc_arena_destroy(struct kobjc_runtime *rt)
{
	struct kobjc_arena *arena = &rt->arena;
	unsigned long first;
	void *chunk;

	xa_for_each_marked(&arena->granules, first, chunk, CHUNK_START) {
		vfree(chunk);
		cond_resched();
	}
	xa_destroy(&arena->granules);
	kobjc_uncharge(rt, arena->used);
}

/*
 * A program can do without a cache but not without its selectors and classes,
 * so tables leave them the last quarter of the arena and of the memory.
 */
static bool can_spare(struct kobjc_runtime *rt, u32 size)
{
	return rt->arena.used + size <= rt->arena.size / 4 * 3 &&
	       rt->stats.bytes + size <= rt->max_bytes / 4 * 3;
}

static u32 carve(struct kobjc_runtime *rt, u32 size)
{
	struct kobjc_arena *arena = &rt->arena;
	u32 offset = arena->table_next;

	if (size > arena->table_end - offset) {
		u32 chunk = round_up(size, GRANULE);

		if (!can_spare(rt, chunk) ||
		    kobjc_arena_grow(rt, chunk, &offset))
			return 0;
		arena->table_end = offset + chunk;
	}
	arena->table_next = offset + size;
	return offset;
}

/* Returns the offset of a table of 2^@order empty buckets, or zero. */
u32 kobjc_arena_alloc_table(struct kobjc_runtime *rt, unsigned int order)
{
	struct kobjc_arena *arena = &rt->arena;
	u32 offset = arena->free_tables[order];
	u32 buckets = 1U << order;
	struct kobjc_table *table;
	u32 i;

	lockdep_assert_held(&rt->lock);

	if (!offset)
		offset = carve(rt, kobjc_table_size(buckets));
	if (!offset)
		return 0;

	table = kobjc_arena_at(arena, offset);
	arena->free_tables[order] = table->link;
	table->link = 0;
	/* A lookup that races a disposal may still be reading a reused table. */
	WRITE_ONCE(table->mask, (buckets - 1) * sizeof(struct kobjc_bucket));
	for (i = 0; i < buckets; i++) {
		WRITE_ONCE(table->buckets[i].selector, 0);
		WRITE_ONCE(table->buckets[i].imp, rt->miss_imp);
	}

	kobjc_count(&rt->stats.cache_bytes, kobjc_table_size(buckets));
	return offset;
}

/* Frees the table at @offset, and the chain of those that it outgrew. */
void kobjc_arena_free_table(struct kobjc_runtime *rt, u32 offset)
{
	struct kobjc_arena *arena = &rt->arena;

	lockdep_assert_held(&rt->lock);

	while (offset) {
		struct kobjc_table *table = kobjc_arena_at(arena, offset);
		u32 buckets = kobjc_table_buckets(table);
		u32 outgrown = table->link;

		table->link = arena->free_tables[ilog2(buckets)];
		arena->free_tables[ilog2(buckets)] = offset;
		kobjc_count(&rt->stats.cache_bytes,
			    -(long)kobjc_table_size(buckets));
		offset = outgrown;
	}
}

/*
 * The process reads a generation before it asks a question, and the answer has
 * to reflect all the changes counted so far. So it must wait for the lock.
 */
static void advance(struct kobjc_runtime *rt, u64 *generation)
{
	lockdep_assert_held(&rt->lock);
	/* Pairs with the process's acquire of the generation. */
	smp_store_release(generation, *generation + 1);
}

/* A question about a name always takes the lock. */
void kobjc_arena_names_changed(struct kobjc_runtime *rt)
{
	advance(rt, &rt->arena.header->names_generation);
}

/* Comes before the process can see the change in any table. Blocks readers. */
void kobjc_arena_journal(struct kobjc_runtime *rt, u64 cls, u64 subject)
{
	struct kobjc_arena_header *header = rt->arena.header;
	struct kobjc_change *change =
		&header->journal[header->generation % KOBJC_JOURNAL_SIZE];

	kobjc_block_readers(rt);
	/* Whoever sees an entry overwritten sees that it was due to be. */
	smp_wmb();
	WRITE_ONCE(change->cls, cls);
	WRITE_ONCE(change->subject, subject);
	advance(rt, &header->generation);
}
