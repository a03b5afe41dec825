/* SPDX-License-Identifier: MIT */
/* A hash table from names to pointers, which is read without a lock. */
#ifndef KOBJC_GNU_NAMES_H
#define KOBJC_GNU_NAMES_H

#include <stddef.h>

#include "core/base/sanitizer.h"

/* The address through which names and their values are handed over. */
#define KOBJC_NAMES ((const void *)KOBJC_CHANGES)

struct kobjc_name {
	/* Not copied. Null in a free entry. */
	const char *text;
	void *value;
};

/* All zeroes is an empty table. Nothing is ever removed from one. */
struct kobjc_names {
	struct kobjc_name_array *array;
	size_t count;
};

/* The value for @text, or NULL. */
void *kobjc_names_get(const struct kobjc_names *names, const char *text);

/*
 * The entry for @text, added with no value if there is none. It lasts until the
 * next call. Writers hold the table lock, and store with kobjc_name_set().
 */
struct kobjc_name *kobjc_names_enter(struct kobjc_names *names,
				     const char *text);

static inline void kobjc_name_set(struct kobjc_name *entry, void *value)
{
	kobjc_happens_before(KOBJC_NAMES);
	__atomic_store_n(&entry->value, value, __ATOMIC_RELEASE);
}

#endif /* KOBJC_GNU_NAMES_H */
