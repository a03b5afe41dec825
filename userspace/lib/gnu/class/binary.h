/* SPDX-License-Identifier: MIT */
/* The executables and shared libraries that modules come from. */
#ifndef KOBJC_GNU_CLASS_BINARY_H
#define KOBJC_GNU_CLASS_BINARY_H

#include <stdint.h>

#include "core/base/object.h"

/* Never freed, and read without a lock. The kernel knows it as an image. */
struct kobjc_binary {
	struct kobjc_object object;
	/* Empty for a module that a program has put together in memory. */
	const char *path;
	/* All of its segments. */
	uintptr_t start, end;
};

/* The binary that @address lies in, which stays loaded. The caller holds no lock. */
const struct kobjc_binary *kobjc_binary_pin(const void *address);

/* Whether it is in such a binary, and read-only. Safe in a signal handler. */
bool kobjc_is_constant(const void *address);

static inline bool kobjc_binary_contains(const struct kobjc_binary *binary,
					 const void *address)
{
	return (uintptr_t)address - binary->start < binary->end - binary->start;
}

#endif /* KOBJC_GNU_CLASS_BINARY_H */
