// SPDX-License-Identifier: GPL-2.0-only
/*
 * A cache hashes a selector by the low bits of its address, and the kernel
 * chooses that address. Selector number n goes to cell n * STRIDE of a granule.
 *
 * STRIDE is odd, so 2^k selectors that are registered in a row, and so tend to
 * be sent together, never collide in a table of 2^k buckets. It is one more
 * than a multiple of MIN_PERIOD, so in a table of up to that size they are
 * neighbours, and share cache lines. In a larger table it spreads them out, or
 * else two such runs that overlap would make one long chain of probes.
 */

#include <linux/jhash.h>
#include <linux/random.h>
#include <linux/rhashtable.h>

#include "hash.h"
#include "runtime.h"
#include "selector.h"

#define MIN_PERIOD 64
#define STRIDE (3 * MIN_PERIOD + 1)
/* As many as a page holds, after the start of a block. */
#define BLOCK_ENTRIES 254

/* It keeps the hash, so that neither a resize nor a fork reads the name. */
struct entry {
	struct rhash_head node;
	u32 sel;
	u32 hash;
};

/* No selector is ever removed, so entries are allocated by the block. */
struct block {
	struct list_head node;
	unsigned int count;
	struct entry entries[BLOCK_ENTRIES];
};

struct name_key {
	struct kobjc_runtime *rt;
	const char *name;
	u32 hash;
};

static u32 hash_key(const void *data, u32 length, u32 seed)
{
	const struct name_key *key = data;

	return jhash_1word(key->hash, seed);
}

static u32 hash_entry(const void *data, u32 length, u32 seed)
{
	const struct entry *entry = data;

	return jhash_1word(entry->hash, seed);
}

static int compare_entry(struct rhashtable_compare_arg *arg, const void *data)
{
	const struct name_key *key = arg->key;
	const struct entry *entry = data;

	return entry->hash != key->hash ||
	       strcmp(kobjc_selector_name(key->rt, entry->sel), key->name);
}

static const struct rhashtable_params params = {
	.head_offset = offsetof(struct entry, node),
	.hashfn = hash_key,
	.obj_hashfn = hash_entry,
	.obj_cmpfn = compare_entry,
};

/* Returns NULL if the granule of @sel holds no names. */
struct kobjc_name_granule *
kobjc_name_granule_load(struct kobjc_selectors *selectors, u32 sel)
{
	struct kobjc_name_granule *granule =
		xa_load(&selectors->granules, sel / KOBJC_ARENA_GRANULE);

	/* Pairs with the acquire in kobjc_name_granule_of(). */
	smp_store_release(&selectors->recent, granule);
	return granule;
}

const char *kobjc_selector_name(struct kobjc_runtime *rt, u32 sel)
{
	return kobjc_arena_at(&rt->arena, sel);
}

/* Turns an address from the process into a selector. Needs no lock. */
bool kobjc_selector_exists(struct kobjc_runtime *rt, u64 address, u32 *sel)
{
	u64 offset = address - rt->arena.base;
	struct kobjc_name_granule *granule = NULL;

	*sel = offset;
	if (offset < rt->arena.size && IS_ALIGNED(offset, KOBJC_CELL_SIZE))
		granule = kobjc_name_granule_of(&rt->selectors, offset);
	return granule && test_bit(kobjc_cell_of(offset), granule->starts);
}

int kobjc_selector_check(struct kobjc_runtime *rt, u64 address, u32 *sel)
{
	if (!kobjc_selector_exists(rt, address, sel))
		return kobjc_refuse(rt, -ENOMSG, address);
	return 0;
}

/* Returns a record for which rt->selectors.granules has room, or an error. */
static struct kobjc_name_granule *alloc_granule(struct kobjc_runtime *rt,
						u32 index)
{
	int err = xa_reserve(&rt->selectors.granules, index, KOBJC_GFP);
	struct kobjc_name_granule *granule;

	if (err)
		return ERR_PTR(err);
	granule = kobjc_alloc(rt, sizeof(*granule));
	if (!IS_ERR(granule))
		granule->index = index;
	return granule;
}

static int open_granule(struct kobjc_runtime *rt)
{
	struct kobjc_selectors *selectors = &rt->selectors;
	struct kobjc_name_granule *granule;
	int err;

	/* The record comes first, because the arena cannot shrink again. */
	granule = alloc_granule(rt, rt->arena.used / KOBJC_ARENA_GRANULE);
	if (IS_ERR(granule))
		return PTR_ERR(granule);

	err = kobjc_arena_grow(rt, KOBJC_ARENA_GRANULE, &selectors->open);
	if (err) {
		kobjc_free(rt, granule, sizeof(*granule));
		return err;
	}
	xa_store(&selectors->granules, granule->index, granule, KOBJC_GFP);
	bitmap_zero(selectors->open_cells, KOBJC_GRANULE_CELLS);
	return 0;
}

/*
 * Returns the first of @count free cells in the open granule, or -ENOSPC. If
 * the selector's own cell is taken, it keeps as many low bits of it as it can.
 */
static int find_cells(struct kobjc_runtime *rt, unsigned int count)
{
	const unsigned long *taken = rt->selectors.open_cells;
	unsigned long own = rt->stats.selectors * STRIDE;
	unsigned int period, cell;

	for (period = KOBJC_GRANULE_CELLS; period >= MIN_PERIOD; period /= 2) {
		for (cell = own & (period - 1);
		     cell + count <= KOBJC_GRANULE_CELLS; cell += period) {
			unsigned int end = cell + count;

			/* The first cell rules out most, without a call. */
			if (!test_bit(cell, taken) &&
			    find_next_bit(taken, end, cell) == end)
				return cell;
		}
	}
	return -ENOSPC;
}

/* Returns a block that has room for an entry, or an error. */
static struct block *open_block(struct kobjc_runtime *rt)
{
	struct list_head *blocks = &rt->selectors.blocks;
	struct block *block;

	block = list_first_entry_or_null(blocks, struct block, node);
	if (block && block->count < BLOCK_ENTRIES)
		return block;

	block = kobjc_alloc(rt, sizeof(*block));
	if (!IS_ERR(block))
		list_add(&block->node, blocks);
	return block;
}

static int add_entry(struct kobjc_runtime *rt, u32 sel, u32 hash)
{
	struct block *block = open_block(rt);
	struct entry *entry;

	if (IS_ERR(block))
		return PTR_ERR(block);
	entry = &block->entries[block->count];
	entry->sel = sel;
	entry->hash = hash;

	if (kobjc_hash_insert(&rt->selectors.by_name, &entry->node, params))
		return -ENOMEM;

	block->count++;
	kobjc_count(&rt->stats.selectors, 1);
	return 0;
}

static struct name_key key_of(struct kobjc_runtime *rt, const char *name)
{
	return (struct name_key){
		.rt = rt,
		.name = name,
		.hash = siphash(name, strlen(name), &rt->selectors.secret),
	};
}

static bool find(const struct name_key *key, u32 *sel)
{
	struct entry *entry;

	lockdep_assert_held(&key->rt->lock);

	entry = rhashtable_lookup_fast(&key->rt->selectors.by_name, key,
				       params);
	if (entry)
		*sel = entry->sel;
	return entry;
}

int kobjc_selector_intern(struct kobjc_runtime *rt, const char *name, u32 *sel)
{
	struct kobjc_selectors *selectors = &rt->selectors;
	struct name_key key = key_of(rt, name);
	unsigned int count;
	int cell, err;
	size_t size;
	u32 offset;

	if (find(&key, sel))
		return 0;
	if (rt->stats.selectors >= KOBJC_MAX_SELECTORS)
		return KOBJC_EXCEEDED(rt, SELECTORS);
	err = kobjc_may_change(rt);
	if (err)
		return err;

	size = strlen(name) + 1;
	count = DIV_ROUND_UP(size, KOBJC_CELL_SIZE);
	cell = selectors->open ? find_cells(rt, count) : -ENOSPC;
	if (cell < 0)
		cell = open_granule(rt) ?: find_cells(rt, count);
	if (cell < 0)
		return cell;

	offset = selectors->open + cell * KOBJC_CELL_SIZE;
	err = add_entry(rt, offset, key.hash);
	if (err)
		return err;

	memcpy(kobjc_arena_at(&rt->arena, offset), name, size);
	bitmap_set(selectors->open_cells, cell, count);
	__set_bit(cell, kobjc_name_granule_of(selectors, offset)->starts);
	*sel = offset;
	return 0;
}

/* Interns the name at an address in the process. */
int kobjc_selector_read(struct kobjc_runtime *rt, u64 name, u32 *sel)
{
	const char *text = kobjc_read_name(rt, name);

	if (IS_ERR(text))
		return PTR_ERR(text);
	return kobjc_selector_intern(rt, text, sel);
}

int kobjc_get_selector(struct kobjc_runtime *rt,
		       struct kobjc_get_selector *request)
{
	const char *name = kobjc_read_name(rt, request->name);
	int err;
	u32 sel;

	if (IS_ERR(name))
		return PTR_ERR(name);

	if (request->header.flags & KOBJC_SELECTOR_EXISTING) {
		struct name_key key = key_of(rt, name);

		err = find(&key, &sel) ? 0 : -ENOMSG;
	} else {
		err = kobjc_selector_intern(rt, name, &sel);
	}
	if (err)
		return err;

	kobjc_selector_mark(&rt->selectors, sel, KOBJC_MARK_REFERENCED);
	request->selector = kobjc_selector_address(rt, sel);
	return 0;
}

int kobjc_selectors_init(struct kobjc_selectors *selectors)
{
	/* The longest name fits an empty granule, whatever its own cell. */
	BUILD_BUG_ON(MIN_PERIOD * KOBJC_CELL_SIZE + KOBJC_MAX_NAME >=
		     KOBJC_ARENA_GRANULE);
	BUILD_BUG_ON(sizeof(struct block) > SZ_4K);

	get_random_bytes(&selectors->secret, sizeof(selectors->secret));
	INIT_LIST_HEAD(&selectors->blocks);
	xa_init_flags(&selectors->granules, XA_FLAGS_ACCOUNT);
	return rhashtable_init(&selectors->by_name, &params);
}

int kobjc_selectors_start(struct kobjc_runtime *rt)
{
	struct kobjc_selectors *known = &rt->selectors;
	int err;

	err = kobjc_selector_intern(rt, "load", &known->load);
	if (err)
		return err;
	err = kobjc_selector_intern(rt, "initialize", &known->initialize);
	if (err)
		return err;
	err = kobjc_selector_intern(
		rt, "resolveClassMethod:", &known->resolve_class_method);
	if (err)
		return err;
	return kobjc_selector_intern(
		rt, "resolveInstanceMethod:", &known->resolve_instance_method);
}

static int clone_block(struct kobjc_runtime *to, const struct block *block)
{
	int err = kobjc_yield();
	unsigned int i;

	for (i = 0; i < block->count && !err; i++)
		err = add_entry(to, block->entries[i].sel,
				block->entries[i].hash);
	return err;
}

/* The arena has been cloned, so the names are in place. */
int kobjc_selectors_clone(struct kobjc_runtime *to, struct kobjc_runtime *from)
{
	struct kobjc_selectors *copy = &to->selectors;
	struct kobjc_selectors *selectors = &from->selectors;
	struct kobjc_name_granule *granule, *new;
	unsigned long index;
	struct block *block;

	xa_for_each(&selectors->granules, index, granule) {
		new = alloc_granule(to, index);
		if (IS_ERR(new))
			return PTR_ERR(new);
		*new = *granule;
		xa_store(&copy->granules, index, new, KOBJC_GFP);
		cond_resched();
	}

	copy->secret = selectors->secret;
	list_for_each_entry(block, &selectors->blocks, node) {
		int err = clone_block(to, block);

		if (err)
			return err;
	}

	copy->open = selectors->open;
	bitmap_copy(copy->open_cells, selectors->open_cells,
		    KOBJC_GRANULE_CELLS);
	/* Finds the copies of the kernel's own selectors. */
	return kobjc_selectors_start(to);
}

void kobjc_selectors_destroy(struct kobjc_runtime *rt)
{
	struct kobjc_selectors *selectors = &rt->selectors;
	struct kobjc_name_granule *granule;
	struct block *block, *next;
	unsigned long index;

	rhashtable_destroy(&selectors->by_name);
	list_for_each_entry_safe(block, next, &selectors->blocks, node) {
		kobjc_free(rt, block, sizeof(*block));
		cond_resched();
	}
	xa_for_each(&selectors->granules, index, granule)
		kobjc_free(rt, granule, sizeof(*granule));
	xa_destroy(&selectors->granules);
}
