// SPDX-License-Identifier: MIT
/*
 * Open addressing with linear probing, and removal without tombstones. A value is
 * stored after its key, and an array after its entries, both with release ordering.
 */

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>

#include "dict.h"
#include "report.h"
#include "sanitizer.h"

#define MIN_CAPACITY 4
/* With its header, such an array takes two pages. */
#define MIN_MAPPED_CAPACITY 256

#define FNV_BASIS 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3

static uint64_t hash_text(const unsigned char *text)
{
	uint64_t hash = FNV_BASIS;

	for (; *text; text++)
		hash = (hash ^ *text) * FNV_PRIME;
	return hash * KOBJC_HASH_FACTOR;
}

/*
 * Where keys can be removed, each capacity has an order of its own. Otherwise
 * removing keys in one dict's order would leave those of another packed at its
 * end, and twice as tightly each time that it shrinks.
 */
static inline size_t
home_of(uint32_t flags, const struct kobjc_dict_array *array, const void *key)
{
	uint64_t hash = flags & KOBJC_DICT_TEXT ? hash_text(key) :
						  kobjc_hash_address(key);

	if (!(flags & KOBJC_DICT_SHARED))
		hash = (hash ^ hash >> 32) *
		       (KOBJC_HASH_FACTOR * (array->mask + 2));
	return hash >> array->shift;
}

/* The entry that has @key, or else the free one where it belongs, and its @value. */
static inline struct kobjc_dict_entry *probe(const struct kobjc_dict *dict,
					     struct kobjc_dict_array *array,
					     const void *key, void **value)
{
	size_t i = home_of(dict->flags, array, key);

	while (true) {
		struct kobjc_dict_entry *entry =
			&array->entries[i++ & array->mask];

		*value = __atomic_load_n(&entry->value, __ATOMIC_ACQUIRE);
		if (dict->flags & KOBJC_DICT_SHARED)
			kobjc_happens_after(dict);
		if (!*value || entry->key == key ||
		    (dict->flags & KOBJC_DICT_TEXT && !strcmp(entry->key, key)))
			return entry;
	}
}

static struct kobjc_dict_array *alloc_array(uint32_t flags, size_t capacity)
{
	struct kobjc_dict_array *array;
	size_t size = sizeof(*array) + capacity * sizeof(array->entries[0]);

	if (flags & KOBJC_DICT_NO_MALLOC) {
		array = mmap(NULL, size, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (array == MAP_FAILED)
			kobjc_fatal("out of memory");
	} else {
		array = kobjc_must(calloc(1, size));
	}
	array->mask = capacity - 1;
	array->shift = 64 - __builtin_ctzl(capacity);
	return array;
}

static size_t capacity_of(const struct kobjc_dict_array *array)
{
	return array ? (size_t)array->mask + 1 : 0;
}

static void free_arrays(struct kobjc_dict_array *array)
{
	while (array) {
		struct kobjc_dict_array *outgrown = array->outgrown;

		free(array);
		array = outgrown;
	}
}

static void resize(struct kobjc_dict *dict, size_t capacity)
{
	struct kobjc_dict_array *new = alloc_array(dict->flags, capacity);
	struct kobjc_dict_array *old = dict->array;
	void *unused;

	for (size_t i = 0; i < capacity_of(old); i++)
		if (old->entries[i].value)
			*probe(dict, new, old->entries[i].key, &unused) =
				old->entries[i];
	__atomic_store_n(&dict->array, new, __ATOMIC_RELEASE);

	if (dict->flags & KOBJC_DICT_NO_MALLOC ||
	    (dict->flags & KOBJC_DICT_SHARED && !__libc_single_threaded))
		new->outgrown = old;
	else
		free_arrays(old);
}

/* A dict for hot paths is kept a quarter full, so that most need one probe. */
static void make_room(struct kobjc_dict *dict)
{
	bool is_hot = dict->flags & KOBJC_DICT_NO_MALLOC;
	size_t capacity = capacity_of(dict->array);

	if (!capacity)
		resize(dict, is_hot ? MIN_MAPPED_CAPACITY : MIN_CAPACITY);
	else if (dict->count >= capacity / 4 * (is_hot ? 1 : 3))
		resize(dict, 2 * capacity);
}

static void empty(struct kobjc_dict *dict)
{
	free_arrays(dict->array);
	dict->array = NULL;
	dict->count = 0;
}

/* Moves back each later entry whose probe would stop at the gap. */
static void remove_entry(struct kobjc_dict *dict,
			 const struct kobjc_dict_entry *entry)
{
	struct kobjc_dict_array *array = dict->array;
	size_t gap = entry - array->entries, mask = array->mask;

	for (size_t i = (gap + 1) & mask; array->entries[i].value;
	     i = (i + 1) & mask) {
		size_t home =
			home_of(dict->flags, array, array->entries[i].key);

		if (((i - home) & mask) >= ((i - gap) & mask)) {
			array->entries[gap] = array->entries[i];
			gap = i;
		}
	}
	array->entries[gap].value = NULL;

	if (!--dict->count)
		empty(dict);
	else if (dict->count < capacity_of(array) / 8)
		resize(dict, capacity_of(array) / 2);
}

void *kobjc_dict_get(const struct kobjc_dict *dict, const void *key)
{
	struct kobjc_dict_array *array =
		__atomic_load_n(&dict->array, __ATOMIC_ACQUIRE);
	void *value = NULL;

	if (array)
		probe(dict, array, key, &value);
	return value;
}

void *kobjc_dict_set(struct kobjc_dict *dict, const void *key, void *value)
{
	struct kobjc_dict_entry *entry;
	void *old;

	if (value)
		make_room(dict);
	else if (!dict->array)
		return NULL;

	entry = probe(dict, dict->array, key, &old);
	if (!value) {
		if (old)
			remove_entry(dict, entry);
		return old;
	}
	if (!old) {
		entry->key = key;
		dict->count++;
	}
	if (dict->flags & KOBJC_DICT_SHARED)
		kobjc_happens_before(dict);
	__atomic_store_n(&entry->value, value, __ATOMIC_RELEASE);
	return old;
}

void *kobjc_dict_next(const struct kobjc_dict *dict, size_t *cursor)
{
	void *value = NULL;

	while (!value && *cursor < capacity_of(dict->array))
		value = dict->array->entries[(*cursor)++].value;
	return value;
}

void kobjc_dict_drain(struct kobjc_dict *dict, void (*visit)(void *value))
{
	size_t cursor = 0;
	void *value;

	while (visit && (value = kobjc_dict_next(dict, &cursor)))
		visit(value);
	empty(dict);
}
