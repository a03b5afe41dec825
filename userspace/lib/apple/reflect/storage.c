// SPDX-License-Identifier: MIT
/* Memory that lasts as long as a class does. */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/report.h"
#include "core/kernel/gate.h"
#include "storage.h"

struct block {
	Class owner;
	struct block *next;
	max_align_t storage[];
};

/* The first block of each owner. Under kobjc_gate_hold(). */
static void *owners;

static int compare_owners(const void *a, const void *b)
{
	uintptr_t first = (uintptr_t)((const struct block *)a)->owner;
	uintptr_t second = (uintptr_t)((const struct block *)b)->owner;

	return (first > second) - (first < second);
}

static struct block *block_of(void *storage)
{
	return (void *)((char *)storage - offsetof(struct block, storage));
}

void *kobjc_storage_alloc(size_t size)
{
	struct block *block = NULL;

	if (size <= SIZE_MAX - sizeof(*block))
		block = calloc(1, sizeof(*block) + size);
	block = kobjc_must(block);
	return block->storage;
}

Class kobjc_storage_alloc_class(size_t extra_bytes)
{
	size_t size;

	if (__builtin_add_overflow(sizeof(struct objc_class), extra_bytes,
				   &size))
		size = SIZE_MAX;
	return kobjc_storage_alloc(size);
}

void kobjc_storage_free(void *storage)
{
	free(block_of(storage));
}

void kobjc_storage_give(void *storage, Class cls)
{
	struct block *block = block_of(storage), *first;

	block->owner = cls;
	kobjc_gate_hold();
	first = *(struct block **)kobjc_must(
		tsearch(block, &owners, compare_owners));
	if (first != block) {
		block->next = first->next;
		first->next = block;
	}
	kobjc_gate_release();
}

void kobjc_storage_release(Class cls)
{
	struct block key = { .owner = cls }, *block = NULL, *next;
	struct block **found;

	kobjc_gate_hold();
	found = (struct block **)tfind(&key, &owners, compare_owners);
	if (found) {
		block = *found;
		tdelete(&key, &owners, compare_owners);
	}
	kobjc_gate_release();

	for (; block; block = next) {
		next = block->next;
		free(block);
	}
}

void *kobjc_class_calloc(Class cls, size_t size)
{
	void *storage = kobjc_storage_alloc(size);

	kobjc_storage_give(storage, cls);
	return storage;
}

char *kobjc_class_strdup(Class cls, const char *text)
{
	size_t size = strlen(text) + 1;

	return memcpy(kobjc_class_calloc(cls, size), text, size);
}
