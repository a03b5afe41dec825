/* SPDX-License-Identifier: MIT */
/* A hash table from address to address. All zeroes is an empty one. */
#ifndef KOBJC_APPLE_OBJECT_DICT_H
#define KOBJC_APPLE_OBJECT_DICT_H

#include <stddef.h>
#include <stdint.h>

struct kobjc_dict_entry {
	const void *key;
	/* NULL in a free entry; a key may be NULL. */
	void *value;
};

struct kobjc_dict {
	struct kobjc_dict_entry *entries;
	size_t count;
	/* Zero or a power of two. */
	size_t capacity;
};

#define KOBJC_HASH_FACTOR 0x9e3779b97f4a7c15ULL

/* The high bits are the well mixed ones. */
static inline uint64_t kobjc_hash_address(const void *address)
{
	return (uintptr_t)address * KOBJC_HASH_FACTOR;
}

void *kobjc_dict_get(const struct kobjc_dict *dict, const void *key);

/* Returns the old value. NULL removes @key; an empty dict holds no memory. */
void *kobjc_dict_set(struct kobjc_dict *dict, const void *key, void *value);

/* Calls @visit with each value, then empties @dict. */
void kobjc_dict_drain(struct kobjc_dict *dict, void (*visit)(void *value));

/*
 * For a dict whose values are dicts: the two functions above on the inner dict
 * for @owner, which exists only while it has entries. An owner's tag is ignored.
 */
void *kobjc_dicts_get(const struct kobjc_dict *dicts, const void *owner,
		      const void *key);
void *kobjc_dicts_set(struct kobjc_dict *dicts, const void *owner,
		      const void *key, void *value);

/* Removes the inner dict for @owner, and gives it to the caller to drain. */
struct kobjc_dict kobjc_dicts_take(struct kobjc_dict *dicts, const void *owner);

#endif /* KOBJC_APPLE_OBJECT_DICT_H */
