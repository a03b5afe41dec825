/* SPDX-License-Identifier: MIT */
/* Memory for instances. */
#ifndef KOBJC_CORE_BASE_ALLOCATE_H
#define KOBJC_CORE_BASE_ALLOCATE_H

#include <malloc.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Zeroed but for the first word, where the caller puts the isa; or NULL. */
static inline void *kobjc_allocate_instance(size_t size, size_t alignment)
{
	/* Up to this size malloc() has a cache for each thread, and calloc() none. */
	const size_t max_cached = 1024;
	void *bytes;

	if (__builtin_expect(alignment > _Alignof(max_align_t), 0))
		bytes = memalign(alignment, size);
	else if (size <= max_cached)
		bytes = malloc(size);
	else
		return calloc(1, size);
	if (bytes && size > sizeof(void *))
		memset((void **)bytes + 1, 0, size - sizeof(void *));
	return bytes;
}

#endif /* KOBJC_CORE_BASE_ALLOCATE_H */
