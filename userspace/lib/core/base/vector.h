/* SPDX-License-Identifier: MIT */
/* A growing array of pointers, in the form that the API's "copy" functions return. */
#ifndef KOBJC_CORE_BASE_VECTOR_H
#define KOBJC_CORE_BASE_VECTOR_H

#include <stdlib.h>

#include "report.h"

/* Starts zeroed. */
struct kobjc_vector {
	const void **items;
	unsigned int count;
	unsigned int capacity;
};

static inline void kobjc_vector_add(struct kobjc_vector *vector,
				    const void *item)
{
	/* One place is kept for the terminator. */
	if (vector->count + 1 >= vector->capacity) {
		vector->capacity = 2 * vector->capacity + 8;
		vector->items = kobjc_must(reallocarray(
			vector->items, vector->capacity, sizeof(item)));
	}
	vector->items[vector->count++] = item;
	vector->items[vector->count] = NULL;
}

/* NULL if nothing was added. @count may be NULL. */
static inline void *kobjc_vector_finish(const struct kobjc_vector *vector,
					unsigned int *count)
{
	if (count)
		*count = vector->count;
	return vector->items;
}

#endif /* KOBJC_CORE_BASE_VECTOR_H */
