/* SPDX-License-Identifier: MIT */
/* The lists that the API's "copy" functions return. */
#ifndef KOBJC_KERNEL_RESULT_H
#define KOBJC_KERNEL_RESULT_H

#include <stdlib.h>

#include "report.h"

/* Starts zeroed. */
struct kobjc_result {
	const void **items;
	unsigned int count;
	unsigned int capacity;
};

static inline void kobjc_result_add(struct kobjc_result *result,
				    const void *item)
{
	/* One place is kept for the terminator. */
	if (result->count + 1 >= result->capacity) {
		result->capacity = 2 * result->capacity + 8;
		result->items = kobjc_must(reallocarray(
			result->items, result->capacity, sizeof(item)));
	}
	result->items[result->count++] = item;
	result->items[result->count] = NULL;
}

/* NULL if nothing was added. @count may be NULL. */
static inline void *kobjc_result_finish(const struct kobjc_result *result,
					unsigned int *count)
{
	if (count)
		*count = result->count;
	return result->items;
}

#endif /* KOBJC_KERNEL_RESULT_H */
