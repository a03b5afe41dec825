// SPDX-License-Identifier: MIT
/* Growing the side table. */
#include "sidetable.h"

#include <errno.h>
#include <sys/mman.h>

#include "core/base/report.h"

void *kobjc_side_root[KOBJC_ROOT_BRANCHES];

static void *node_at(void **slot, size_t size)
{
	void *node = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
	void *fresh;

	if (node)
		return node;
	fresh = mmap(NULL, size, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (fresh == MAP_FAILED)
		kobjc_fatal("cannot map memory for reference counts: %m");
	/* Nodes are sparse. A kernel without huge pages refuses the advice. */
	madvise(fresh, size, MADV_NOHUGEPAGE);
	if (__atomic_compare_exchange_n(slot, &node, fresh, false,
					__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		return fresh;
	munmap(fresh, size);
	return node;
}

uint32_t *kobjc_side_word_make(const void *pointer, enum kobjc_side_kind kind)
{
	uintptr_t address = kobjc_untagged(pointer);
	int saved_errno = errno;
	void **branch;

	if (address >> KOBJC_ADDRESS_BITS)
		kobjc_fatal("%p is not an object: its address exceeds %d bits",
			    pointer, KOBJC_ADDRESS_BITS);
	branch = node_at(&kobjc_side_root[address >> KOBJC_BRANCH_SHIFT],
			 KOBJC_BRANCH_LEAVES * sizeof(*branch));
	node_at(&branch[(address >> KOBJC_LEAF_SHIFT) % KOBJC_BRANCH_LEAVES],
		sizeof(struct kobjc_side_leaf));
	errno = saved_errno;
	return kobjc_side_word_find(pointer, kind);
}
