// SPDX-License-Identifier: MIT
/*
 * Blocks as methods. An IMP is one of a page of identical stubs, which is
 * filled before it becomes executable and never written again. What differs
 * from stub to stub is in a data page above it.
 */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <Block.h>
#include <objc/runtime.h>

#include "block.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "stripe.h"

struct slot {
	union {
		struct kobjc_block *block;
		struct slot *next_free;
	};
	void (*entry)(void);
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

static struct slot *slot_above(const char *stub)
{
	return (struct slot *)(stub + KOBJC_SLOT_DISTANCE);
}

static void fill_with_stubs(char *page, size_t size)
{
	memcpy(page, kobjc_block_stubs, size);
	__builtin___clear_cache(page, page + size);
	if (!mprotect(page, size, PROT_READ | PROT_EXEC))
		return;
	/*
	 * A policy such as MemoryDenyWriteExecute= allows only a file's code, so
	 * map the library's own page a second time. Valgrind cannot do this.
	 */
	if (mremap((void *)kobjc_block_stubs, size, size,
		   MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP,
		   page) == MAP_FAILED)
		kobjc_fatal("cannot make block methods executable: %m");
}

static void add_pages(void)
{
	size_t size = getpagesize();
	char *page = mmap(NULL, KOBJC_SLOT_DISTANCE + size,
			  PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	if (page == MAP_FAILED)
		kobjc_fatal("cannot map a page for block methods: %m");
	for (char *stub = page + size; stub > page;) {
		stub -= KOBJC_STUB_SIZE;
		free_slot(slot_above(stub));
	}
	fill_with_stubs(page, size);
	kobjc_holds_pointers(slot_above(page), size);
	kobjc_dict_set(&all_pages, page, page);
}

/* NULL unless @imp is a stub in use. */
static struct slot *slot_of(IMP imp)
{
	size_t offset = (uintptr_t)imp % getpagesize();
	char *page =
		kobjc_dict_get(&all_pages, (void *)((uintptr_t)imp - offset));
	struct slot *slot;

	if (!page || offset % KOBJC_STUB_SIZE)
		return NULL;
	slot = slot_above(page + offset);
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
	return (IMP)((char *)slot - KOBJC_SLOT_DISTANCE);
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
