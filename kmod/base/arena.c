// SPDX-License-Identifier: GPL-2.0-only
/*
 * The process gives the arena address space in extents, and the kernel fills
 * those with chunks of whole granules. No chunk is freed before the runtime, so
 * a kernel address in the arena never goes stale. The process cannot write to
 * it, and even so the kernel reads no bound or link back from it.
 */

#include <linux/sched.h>
#include <linux/vmalloc.h>

#include "arena.h"
#include "reader.h"
#include "runtime.h"

#define GRANULE KOBJC_ARENA_GRANULE
#define CHUNK_START XA_MARK_0

static int add_extent(struct kobjc_runtime *rt, const struct kobjc_extent *new)
{
	struct kobjc_arena *arena = &rt->arena;
	unsigned int count = arena->extent_count, i;

	if (new->offset != arena->size)
		return -EEXIST;
	if (new->size > KOBJC_MAX_ARENA - arena->size ||
	    count == KOBJC_MAX_EXTENTS)
		return KOBJC_EXCEEDED(rt, ARENA);
	if (new->size < KOBJC_MIN_EXTENT || !IS_ALIGNED(new->size, GRANULE) ||
	    !IS_ALIGNED(new->address, PAGE_SIZE) || !new->address ||
	    new->address > U64_MAX - new->size)
		return -EINVAL;

	/* An address has to stand for one offset. */
	for (i = 0; i < count; i++)
		if (new->address - arena->extents[i].address <
			    arena->extents[i].size ||
		    arena->extents[i].address - new->address < new->size)
			return -EINVAL;

	arena->extents[count] = *new;
	arena->size += new->size;
	/* Pairs with the acquire in kobjc_arena_offset(). */
	smp_store_release(&arena->extent_count, count + 1);
	return 0;
}

int kobjc_arena_extend(struct kobjc_runtime *rt,
		       const struct kobjc_extent *extent)
{
	struct kobjc_extent *shown =
		rt->arena.header->extents + rt->arena.extent_count;
	int err = add_extent(rt, extent);

	if (err)
		return err;
	shown->address = extent->address;
	shown->offset = extent->offset;
	/* Pairs with the process's acquire of the size. */
	smp_store_release(&shown->size, extent->size);
	return 0;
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
	return 0;
}

/* The header shares the first chunk with tables, so no table is at zero. */
int kobjc_arena_start(struct kobjc_runtime *rt, u64 address, u32 size)
{
	const struct kobjc_extent first = { .address = address, .size = size };
	struct kobjc_arena *arena = &rt->arena;
	u32 offset;
	int err;

	err = add_extent(rt, &first) ?: kobjc_arena_grow(rt, GRANULE, &offset);
	if (err)
		return err;

	arena->header = kobjc_arena_at(arena, 0);
	arena->header->extents[0] = first;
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

	memcpy(copy->extents, arena->extents, sizeof(copy->extents));
	copy->extent_count = arena->extent_count;
	copy->size = arena->size;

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
static int check_spare(struct kobjc_runtime *rt, u32 size)
{
	if (rt->stats.bytes + size > rt->max_bytes / 4 * 3)
		return kobjc_exceeded(rt, KOBJC_LIMIT_MEMORY, rt->max_bytes);
	if (rt->arena.used + size > rt->arena.size / 4 * 3)
		return kobjc_exceeded(rt, KOBJC_LIMIT_ARENA, rt->arena.size);
	return 0;
}

/* Makes @size bytes of room for tables, all in one extent. */
static int open_room(struct kobjc_runtime *rt, u32 size)
{
	struct kobjc_arena *arena = &rt->arena;
	u32 start = arena->used, offset;
	unsigned int i;
	int err;

	for (i = 1; i < arena->extent_count; i++)
		if (start < arena->extents[i].offset &&
		    start + size > arena->extents[i].offset)
			start = arena->extents[i].offset;
	size += start - arena->used;

	err = check_spare(rt, size) ?: kobjc_arena_grow(rt, size, &offset);
	if (err)
		return err;
	arena->table_next = start;
	arena->table_end = arena->used;
	return 0;
}

/* Returns the offset of a table that has only its mask set, or zero. */
u32 kobjc_arena_alloc_table(struct kobjc_runtime *rt, u32 buckets)
{
	struct kobjc_arena *arena = &rt->arena;
	u32 size = kobjc_table_size(buckets), offset;
	struct kobjc_table *table;

	lockdep_assert_held(&rt->lock);

	if (size > arena->table_end - arena->table_next &&
	    open_room(rt, round_up(size, GRANULE)))
		return 0;

	offset = arena->table_next;
	arena->table_next += size;
	table = kobjc_arena_at(arena, offset);
	table->mask = (buckets - 1) * sizeof(struct kobjc_bucket);
	return offset;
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
