/* SPDX-License-Identifier: GPL-2.0-only */
/* Unique selectors. In the kernel, one is its name's offset in the arena. */
#ifndef KOBJC_SELECTOR_H
#define KOBJC_SELECTOR_H

#include <linux/bitmap.h>
#include <linux/siphash.h>
#include <linux/xarray.h>
#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

/* Names start on cells, so that neighbouring cells hash to adjacent buckets. */
#define KOBJC_CELL_SIZE sizeof(struct kobjc_bucket)
#define KOBJC_GRANULE_CELLS (KOBJC_ARENA_GRANULE / KOBJC_CELL_SIZE)

/**
 * enum kobjc_mark - What is known of a selector's use. No mark is ever removed.
 * @KOBJC_MARK_REFERENCED: The program has named it, not just a method list.
 * @KOBJC_MARK_SENT: It has missed in the cache of a class.
 * @KOBJC_MARK_SENT_TO_CLASS: It has missed in the cache of a metaclass.
 * @KOBJC_MARK_FAILED: A class has been found to lack it, with no resolver asked.
 * @KOBJC_MARK_CACHED: It has had a bucket in the table of a class.
 * @KOBJC_MARK_CACHED_IN_META: It has had one in the table of a metaclass.
 * @KOBJC_MARK_COUNT: How many marks there are.
 */
enum kobjc_mark {
	KOBJC_MARK_REFERENCED,
	KOBJC_MARK_SENT,
	KOBJC_MARK_SENT_TO_CLASS,
	KOBJC_MARK_FAILED,
	KOBJC_MARK_CACHED,
	KOBJC_MARK_CACHED_IN_META,
	KOBJC_MARK_COUNT
};

/**
 * struct kobjc_name_granule - What is known of each cell of a granule of names
 * @index: Its number in the arena.
 * @starts: A name starts there.
 * @marks: For each &enum kobjc_mark, that name has it.
 */
struct kobjc_name_granule {
	u32 index;
	DECLARE_BITMAP(starts, KOBJC_GRANULE_CELLS);
	unsigned long marks[KOBJC_MARK_COUNT]
			   [BITS_TO_LONGS(KOBJC_GRANULE_CELLS)];
};

/**
 * struct kobjc_selectors - The selector table, under the runtime's lock
 * @slots: Every selector, by the hash of its name, with linear probing. None is
 *         ever removed. At most three quarters are in use.
 * @slot_count: A power of two, or zero at first.
 * @secret: Keys the hash of a name, so that a process cannot aim at a slot.
 * @granules: Those that hold names. None goes before the runtime does, so this
 *            and @recent may be read without the lock.
 * @recent: The one that was last looked up, or NULL.
 * @open: The offset of the granule that new names go to, or zero.
 * @open_cells: Its cells that are taken.
 * @load: This and the rest are the selectors that the kernel itself looks for.
 * @initialize: See @load.
 * @resolve_class_method: See @load.
 * @resolve_instance_method: See @load.
 */
struct kobjc_selectors {
	struct kobjc_name_slot *slots;
	u32 slot_count;
	siphash_key_t secret;
	struct xarray granules;
	struct kobjc_name_granule *recent;
	u32 open;
	DECLARE_BITMAP(open_cells, KOBJC_GRANULE_CELLS);
	u32 load;
	u32 initialize;
	u32 resolve_class_method;
	u32 resolve_instance_method;
};

void kobjc_selectors_init(struct kobjc_selectors *selectors);
int kobjc_selectors_start(struct kobjc_runtime *rt);
int kobjc_selectors_clone(struct kobjc_runtime *to, struct kobjc_runtime *from);
void kobjc_selectors_destroy(struct kobjc_runtime *rt);

int kobjc_selector_intern(struct kobjc_runtime *rt, const char *name, u32 *sel);
int kobjc_selector_read(struct kobjc_runtime *rt, u64 name, u32 *sel);
int kobjc_selector_check(struct kobjc_runtime *rt, u64 address, u32 *sel);
bool kobjc_selector_exists(struct kobjc_runtime *rt, u64 address, u32 *sel);
const char *kobjc_selector_name(struct kobjc_runtime *rt, u32 sel);

struct kobjc_name_granule *
kobjc_name_granule_load(struct kobjc_selectors *selectors, u32 sel);

/* Selectors that are used together are mostly in one granule. */
static inline struct kobjc_name_granule *
kobjc_name_granule_of(struct kobjc_selectors *selectors, u32 sel)
{
	struct kobjc_name_granule *recent;

	/* Pairs with the release in kobjc_name_granule_load(). */
	recent = smp_load_acquire(&selectors->recent);
	if (recent && recent->index == sel / KOBJC_ARENA_GRANULE)
		return recent;
	return kobjc_name_granule_load(selectors, sel);
}

static inline unsigned int kobjc_cell_of(u32 sel)
{
	return sel % KOBJC_ARENA_GRANULE / KOBJC_CELL_SIZE;
}

/* Neither of these needs the lock. */
static inline bool kobjc_selector_has(struct kobjc_selectors *selectors,
				      u32 sel, enum kobjc_mark mark)
{
	const unsigned long *marks =
		kobjc_name_granule_of(selectors, sel)->marks[mark];
	unsigned int cell = kobjc_cell_of(sel);

	/* On x86, test_bit() of a variable bit is a slow instruction. */
	return READ_ONCE(marks[BIT_WORD(cell)]) & BIT_MASK(cell);
}

static inline void kobjc_selector_mark(struct kobjc_selectors *selectors,
				       u32 sel, enum kobjc_mark mark)
{
	if (!kobjc_selector_has(selectors, sel, mark))
		set_bit(kobjc_cell_of(sel),
			kobjc_name_granule_of(selectors, sel)->marks[mark]);
}

int kobjc_get_selector(struct kobjc_runtime *rt,
		       struct kobjc_get_selector *request);

#endif /* KOBJC_SELECTOR_H */
