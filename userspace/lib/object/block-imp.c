// SPDX-License-Identifier: MIT
/*
 * Blocks as methods. An IMP is one of a page of identical stubs, which is
 * filled before it becomes executable and never written again. What differs
 * from stub to stub is in the data page above it.
 */
#include <string.h>
#include <sys/mman.h>

#include <Block.h>
#include <objc/runtime.h>

#include "block.h"
#include "kernel/report.h"
#include "kernel/sanitizer.h"
#include "stripe.h"

#define STUBS_PER_PAGE (KOBJC_STUB_PAGE / KOBJC_STUB_SIZE)

struct slot {
	union {
		struct kobjc_block *block;
		struct slot *next_free;
	};
	void (*entry)(void);
};

struct stub_pages {
	char stubs[STUBS_PER_PAGE][KOBJC_STUB_SIZE];
	struct slot slots[STUBS_PER_PAGE];
};

_Static_assert(sizeof(struct slot) == KOBJC_STUB_SIZE &&
		       offsetof(struct slot, entry) == KOBJC_SLOT_ENTRY,
	       "block-stub.S reads the slots");

/* Both, and the slots, are guarded by the stripe of @all_pages. */
static struct kobjc_dict all_pages;
static struct slot *free_slots;

static void enter_removed_block(void)
{
	kobjc_fatal("a method was called after imp_removeBlock() on its IMP");
}

static void free_slot(struct slot *slot)
{
	slot->entry = enter_removed_block;
	slot->next_free = free_slots;
	free_slots = slot;
}

static void add_pages(void)
{
	struct stub_pages *pages = mmap(NULL, sizeof(*pages),
					PROT_READ | PROT_WRITE,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		kobjc_fatal("cannot map a page for block methods: %m");
	for (size_t i = STUBS_PER_PAGE; i--;) {
		memcpy(pages->stubs[i], kobjc_block_stub, KOBJC_STUB_SIZE);
		free_slot(&pages->slots[i]);
	}
	if (mprotect(pages->stubs, sizeof(pages->stubs), PROT_READ | PROT_EXEC))
		kobjc_fatal("cannot make block methods executable: %m");
	kobjc_holds_pointers(pages->slots, sizeof(pages->slots));
	kobjc_dict_set(&all_pages, pages, pages);
}

/* NULL unless @imp is a stub in use. */
static struct slot *slot_of(IMP imp)
{
	size_t offset = (uintptr_t)imp % KOBJC_STUB_PAGE;
	struct stub_pages *pages =
		kobjc_dict_get(&all_pages, (void *)((uintptr_t)imp - offset));
	struct slot *slot;

	if (!pages || offset % KOBJC_STUB_SIZE)
		return NULL;
	slot = &pages->slots[offset / KOBJC_STUB_SIZE];
	return slot->entry == enter_removed_block ? NULL : slot;
}

IMP imp_implementationWithBlock(id block)
{
	struct kobjc_block *copy = _Block_copy(block);
	struct kobjc_stripe *stripe;
	struct slot *slot;

	if (!copy)
		return NULL;
	stripe = kobjc_lock_stripe(&all_pages);
	if (!free_slots)
		add_pages();
	slot = free_slots;
	free_slots = slot->next_free;
	slot->block = copy;
	slot->entry = kobjc_block_uses_stret(copy) ? kobjc_enter_block_stret :
						     kobjc_enter_block;
	kobjc_unlock_stripe(stripe);
	return (IMP)((char *)slot - KOBJC_STUB_PAGE);
}

static id find_block(IMP imp, bool remove)
{
	struct kobjc_stripe *stripe = kobjc_lock_stripe(&all_pages);
	struct slot *slot = slot_of(imp);
	id block = slot ? (id)slot->block : nil;

	if (slot && remove)
		free_slot(slot);
	kobjc_unlock_stripe(stripe);
	return block;
}

id imp_getBlock(IMP imp)
{
	return find_block(imp, false);
}

BOOL imp_removeBlock(IMP imp)
{
	id block = find_block(imp, true);

	_Block_release(block);
	return block != nil;
}
