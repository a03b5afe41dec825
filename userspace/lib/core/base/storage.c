// SPDX-License-Identifier: MIT
/* Memory that lasts as long as a class does. */

#include <stdlib.h>
#include <string.h>

#include "dict.h"
#include "lock.h"
#include "report.h"
#include "storage.h"

struct block {
	struct block *next;
	max_align_t storage[];
};

/* From a class to its newest block, under kobjc_tree_lock. */
static struct kobjc_dict owners;

static struct block *block_of(void *storage)
{
	return (void *)((char *)storage - offsetof(struct block, storage));
}

void *kobjc_storage_alloc_with(size_t size, size_t extra_bytes)
{
	struct block *block = NULL;

	if (!__builtin_add_overflow(sizeof(*block) + size, extra_bytes, &size))
		block = calloc(1, size);
	block = kobjc_must(block);
	return block->storage;
}

void *kobjc_storage_alloc(size_t size)
{
	return kobjc_storage_alloc_with(0, size);
}

void kobjc_storage_free(void *storage)
{
	free(block_of(storage));
}

void kobjc_storage_give(void *storage, const void *cls)
{
	KOBJC_HOLD(kobjc_tree_lock);
	block_of(storage)->next =
		kobjc_dict_set(&owners, cls, block_of(storage));
}

void kobjc_storage_release(const void *cls)
{
	struct block *block, *next;

	KOBJC_HOLD(kobjc_tree_lock);
	for (block = kobjc_dict_set(&owners, cls, NULL); block; block = next) {
		next = block->next;
		free(block);
	}
}

void *kobjc_class_calloc(const void *cls, size_t size)
{
	void *storage = kobjc_storage_alloc(size);

	kobjc_storage_give(storage, cls);
	return storage;
}

char *kobjc_class_strdup(const void *cls, const char *text)
{
	size_t size = strlen(text) + 1;

	return memcpy(kobjc_class_calloc(cls, size), text, size);
}
