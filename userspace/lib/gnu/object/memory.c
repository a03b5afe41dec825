// SPDX-License-Identifier: MIT
/* The allocator of GCC's API, which never returns failure. */

#include <stdlib.h>

#include "core/base/report.h"
#include "gnu/abi/abi.h"

KOBJC_EXPORT void *objc_malloc(size_t size)
{
	return kobjc_must(malloc(size));
}

KOBJC_EXPORT void *objc_atomic_malloc(size_t size)
{
	return objc_malloc(size);
}

KOBJC_EXPORT void *objc_calloc(size_t count, size_t size)
{
	return kobjc_must(calloc(count, size));
}

KOBJC_EXPORT void *objc_realloc(void *memory, size_t size)
{
	void *moved = realloc(memory, size);

	return size ? kobjc_must(moved) : moved;
}

KOBJC_EXPORT void objc_free(void *memory)
{
	free(memory);
}
