// SPDX-License-Identifier: MIT
/* Open addressing with linear probing, and deletion without tombstones. */
#include "dict.h"

#include <stdlib.h>

#include "core/base/report.h"
#include "core/sidetable/sidetable.h"

#define MIN_CAPACITY 4

/*
 * Each capacity has an order of its own. Were it the same for all, keys that are
 * removed in one dict's order would leave those of another packed at its end,
 * to be packed twice as tightly each time that it shrinks.
 */
static size_t home_of(const struct kobjc_dict *dict, const void *key)
{
	uint64_t hash = kobjc_hash_address(key);

	hash = (hash ^ hash >> 32) * (KOBJC_HASH_FACTOR * (dict->capacity + 1));
	return hash >> (64 - __builtin_ctzl(dict->capacity));
}

/* The entry that has @key, or else the free one where it belongs. */
static struct kobjc_dict_entry *probe(const struct kobjc_dict *dict,
				      const void *key)
{
	size_t i = home_of(dict, key);

	while (dict->entries[i].value && dict->entries[i].key != key)
		i = (i + 1) & (dict->capacity - 1);
	return &dict->entries[i];
}

static void resize(struct kobjc_dict *dict, size_t capacity)
{
	struct kobjc_dict old = *dict;

	dict->entries = kobjc_must(calloc(capacity, sizeof(*dict->entries)));
	dict->capacity = capacity;
	for (size_t i = 0; i < old.capacity; i++)
		if (old.entries[i].value)
			*probe(dict, old.entries[i].key) = old.entries[i];
	free(old.entries);
}

/* Moves back each later entry whose probe would stop at the gap. */
static void close_gap(struct kobjc_dict *dict, size_t gap)
{
	size_t mask = dict->capacity - 1;

	for (size_t i = (gap + 1) & mask; dict->entries[i].value;
	     i = (i + 1) & mask) {
		size_t home = home_of(dict, dict->entries[i].key);

		if (((i - home) & mask) >= ((i - gap) & mask)) {
			dict->entries[gap] = dict->entries[i];
			gap = i;
		}
	}
	dict->entries[gap].value = NULL;
}

static void remove_key(struct kobjc_dict *dict, const void *key)
{
	close_gap(dict, probe(dict, key) - dict->entries);
	if (!--dict->count) {
		free(dict->entries);
		*dict = (struct kobjc_dict){};
	} else if (dict->count < dict->capacity / 8) {
		resize(dict, dict->capacity / 2);
	}
}

void *kobjc_dict_get(const struct kobjc_dict *dict, const void *key)
{
	return dict->capacity ? probe(dict, key)->value : NULL;
}

void *kobjc_dict_set(struct kobjc_dict *dict, const void *key, void *value)
{
	void *old = kobjc_dict_get(dict, key);

	if (value) {
		if (!old && ++dict->count > dict->capacity / 4 * 3)
			resize(dict, dict->capacity * 2 ?: MIN_CAPACITY);
		*probe(dict, key) = (struct kobjc_dict_entry){ key, value };
	} else if (old) {
		remove_key(dict, key);
	}
	return old;
}

void kobjc_dict_drain(struct kobjc_dict *dict, void (*visit)(void *value))
{
	for (size_t i = 0; i < dict->capacity; i++)
		if (dict->entries[i].value)
			visit(dict->entries[i].value);
	free(dict->entries);
	*dict = (struct kobjc_dict){};
}

static const void *key_of(const void *owner)
{
	return (const void *)kobjc_untagged(owner);
}

void *kobjc_dicts_get(const struct kobjc_dict *dicts, const void *owner,
		      const void *key)
{
	const struct kobjc_dict *inner = kobjc_dict_get(dicts, key_of(owner));

	return inner ? kobjc_dict_get(inner, key) : NULL;
}

void *kobjc_dicts_set(struct kobjc_dict *dicts, const void *owner,
		      const void *key, void *value)
{
	struct kobjc_dict *inner = kobjc_dict_get(dicts, key_of(owner));
	void *old;

	if (!inner) {
		if (!value)
			return NULL;
		inner = kobjc_must(calloc(1, sizeof(*inner)));
		kobjc_dict_set(dicts, key_of(owner), inner);
	}
	old = kobjc_dict_set(inner, key, value);
	if (!inner->count)
		free(kobjc_dict_set(dicts, key_of(owner), NULL));
	return old;
}

struct kobjc_dict kobjc_dicts_take(struct kobjc_dict *dicts, const void *owner)
{
	struct kobjc_dict *inner = kobjc_dict_set(dicts, key_of(owner), NULL);
	struct kobjc_dict taken = inner ? *inner : (struct kobjc_dict){};

	free(inner);
	return taken;
}
