/* SPDX-License-Identifier: MIT */
/* The hash table: from an address, or from text, to a pointer that is not NULL. */
#ifndef KOBJC_CORE_BASE_DICT_H
#define KOBJC_CORE_BASE_DICT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Keys are strings, which are compared by content and are not copied. */
#define KOBJC_DICT_TEXT (1U << 0)
/* Readers need no lock, and may be signal handlers. Nothing is ever removed. */
#define KOBJC_DICT_SHARED (1U << 1)
/* A shared dict whose writer may be a signal handler too. */
#define KOBJC_DICT_NO_MALLOC (1U << 2)

#define KOBJC_DICT_OF_NAMES (KOBJC_DICT_TEXT | KOBJC_DICT_SHARED)

struct kobjc_dict_entry {
	const void *key;
	/* NULL in a free entry. */
	void *value;
};

struct kobjc_dict_array {
	/* The capacity, which is a power of two, less one. */
	uint32_t mask;
	/* Reduces a hash to an index. */
	uint32_t shift;
	/* The previous array, which a reader may still be in. */
	struct kobjc_dict_array *outgrown;
	struct kobjc_dict_entry entries[];
};

/* With only @flags set, or not even those, it is empty. Writers hold a lock. */
struct kobjc_dict {
	struct kobjc_dict_array *array;
	uint32_t count;
	uint32_t flags;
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

/* Returns the values in turn, and then NULL. *@cursor starts at zero. */
void *kobjc_dict_next(const struct kobjc_dict *dict, size_t *cursor);

/* Calls @visit, unless it is NULL, with each value, then empties @dict. */
void kobjc_dict_drain(struct kobjc_dict *dict, void (*visit)(void *value));

/*
 * kobjc_dict_get() for a hot path. It takes only a shared dict of addresses,
 * and tells ThreadSanitizer nothing.
 */
static inline void *kobjc_dict_peek(const struct kobjc_dict *dict,
				    const void *key)
{
	const struct kobjc_dict_array *array =
		__atomic_load_n(&dict->array, __ATOMIC_ACQUIRE);

	if (!array)
		return NULL;
	for (size_t i = kobjc_hash_address(key) >> array->shift; true;
	     i = (i + 1) & array->mask) {
		void *value = __atomic_load_n(&array->entries[i].value,
					      __ATOMIC_ACQUIRE);

		if (__builtin_expect(!value || array->entries[i].key == key, 1))
			return value;
	}
}

#endif /* KOBJC_CORE_BASE_DICT_H */
