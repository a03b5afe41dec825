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

#include <linux/random.h>

#include "runtime.h"
#include "selector.h"

#define MIN_PERIOD 64
#define STRIDE (3 * MIN_PERIOD + 1)
#define FIRST_SLOTS 512

/* It keeps the hash, so that a resize reads no name. Empty if @sel is zero. */
struct kobjc_name_slot {
	u32 sel;
	u32 hash;
};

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
	struct kobjc_name_granule *granule;

	*sel = kobjc_arena_offset(&rt->arena, address);
	granule = xa_load(&rt->selectors.granules, *sel / KOBJC_ARENA_GRANULE);
	return granule && IS_ALIGNED(*sel, KOBJC_CELL_SIZE) &&
	       test_bit(kobjc_cell_of(*sel), granule->starts);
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

static u32 hash_name(struct kobjc_runtime *rt, const char *name)
{
	return siphash(name, strlen(name), &rt->selectors.secret);
}

/* Returns the selector, or zero. */
static u32 find(struct kobjc_runtime *rt, const char *name, u32 hash)
{
	const struct kobjc_selectors *selectors = &rt->selectors;
	u32 i;

	lockdep_assert(kobjc_is_readable(rt));

	for (i = hash; selectors->slot_count; i++) {
		struct kobjc_name_slot slot =
			selectors->slots[i & (selectors->slot_count - 1)];

		if (!slot.sel ||
		    (slot.hash == hash &&
		     !strcmp(kobjc_selector_name(rt, slot.sel), name)))
			return slot.sel;
	}
	return 0;
}

static void insert(struct kobjc_selectors *selectors,
		   struct kobjc_name_slot slot)
{
	u32 mask = selectors->slot_count - 1, i = slot.hash;

	while (selectors->slots[i & mask].sel)
		i++;
	selectors->slots[i & mask] = slot;
}

static int reserve_slot(struct kobjc_runtime *rt)
{
	struct kobjc_selectors *selectors = &rt->selectors;
	struct kobjc_name_slot *old = selectors->slots, *new;
	u32 count = selectors->slot_count, i;

	if (rt->stats.selectors < count / 4 * 3)
		return 0;

	new = kobjc_alloc(rt, (2 * count ?: FIRST_SLOTS) * sizeof(*new));
	if (IS_ERR(new))
		return PTR_ERR(new);
	selectors->slots = new;
	selectors->slot_count = 2 * count ?: FIRST_SLOTS;

	for (i = 0; i < count; i++) {
		if (old[i].sel)
			insert(selectors, old[i]);
		kobjc_relax();
	}
	kobjc_free(rt, old, count * sizeof(*old));
	return 0;
}

int kobjc_selector_intern(struct kobjc_runtime *rt, const char *name, u32 *sel)
{
	struct kobjc_selectors *selectors = &rt->selectors;
	u32 hash = hash_name(rt, name);
	unsigned int count;
	int cell, err;
	size_t size;

	*sel = find(rt, name, hash);
	if (*sel)
		return 0;
	if (rt->stats.selectors >= KOBJC_MAX_SELECTORS)
		return KOBJC_EXCEEDED(rt, SELECTORS);
	err = kobjc_may_change(rt) ?: reserve_slot(rt);
	if (err)
		return err;

	size = strlen(name) + 1;
	count = DIV_ROUND_UP(size, KOBJC_CELL_SIZE);
	cell = selectors->open ? find_cells(rt, count) : -ENOSPC;
	if (cell < 0)
		cell = open_granule(rt) ?: find_cells(rt, count);
	if (cell < 0)
		return cell;

	*sel = selectors->open + cell * KOBJC_CELL_SIZE;
	insert(selectors, (struct kobjc_name_slot){ *sel, hash });
	kobjc_count(&rt->stats.selectors, 1);
	memcpy(kobjc_arena_at(&rt->arena, *sel), name, size);
	bitmap_set(selectors->open_cells, cell, count);
	__set_bit(cell, kobjc_name_granule_of(selectors, *sel)->starts);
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
	char room[KOBJC_SHORT_NAME];
	const char *name = kobjc_peek_name(rt, request->name, room);
	int err;
	u32 sel;

	if (IS_ERR(name))
		return PTR_ERR(name);

	if (request->header.flags & KOBJC_SELECTOR_EXISTING) {
		sel = find(rt, name, hash_name(rt, name));
		err = sel ? 0 : -ENOMSG;
	} else {
		err = kobjc_selector_intern(rt, name, &sel);
	}
	if (err)
		return err;

	/* The mark only improves guesses, so it is not worth a copy. */
	if (!rt->frozen)
		kobjc_selector_mark(&rt->selectors, sel, KOBJC_MARK_REFERENCED);
	request->selector = kobjc_selector_address(rt, sel);
	return 0;
}

void kobjc_selectors_init(struct kobjc_selectors *selectors)
{
	/* The longest name fits an empty granule, whatever its own cell. */
	BUILD_BUG_ON(MIN_PERIOD * KOBJC_CELL_SIZE + KOBJC_MAX_NAME >=
		     KOBJC_ARENA_GRANULE);

	get_random_bytes(&selectors->secret, sizeof(selectors->secret));
	xa_init_flags(&selectors->granules, XA_FLAGS_ACCOUNT);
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

/* The arena has been cloned, so the names are in place. */
int kobjc_selectors_clone(struct kobjc_runtime *to, struct kobjc_runtime *from)
{
	struct kobjc_selectors *copy = &to->selectors;
	struct kobjc_selectors *selectors = &from->selectors;
	struct kobjc_name_granule *granule, *new;
	struct kobjc_name_slot *slots;
	unsigned long index;

	xa_for_each(&selectors->granules, index, granule) {
		new = alloc_granule(to, index);
		if (IS_ERR(new))
			return PTR_ERR(new);
		*new = *granule;
		xa_store(&copy->granules, index, new, KOBJC_GFP);
		cond_resched();
	}

	slots = kobjc_memdup(to, selectors->slots,
			     selectors->slot_count * sizeof(*slots));
	if (IS_ERR(slots))
		return PTR_ERR(slots);
	copy->slots = slots;
	copy->slot_count = selectors->slot_count;
	to->stats.selectors = from->stats.selectors;

	copy->secret = selectors->secret;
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
	unsigned long index;

	kobjc_free(rt, selectors->slots,
		   selectors->slot_count * sizeof(*selectors->slots));
	xa_for_each(&selectors->granules, index, granule)
		kobjc_free(rt, granule, sizeof(*granule));
	xa_destroy(&selectors->granules);
}
