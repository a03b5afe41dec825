/* SPDX-License-Identifier: MIT */
/* The executables and shared libraries that modules come from. */
#ifndef KOBJC_GNU_CLASS_BINARY_H
#define KOBJC_GNU_CLASS_BINARY_H

#include <stdbool.h>
#include <stdint.h>

/* Never freed, and read without a lock. */
struct kobjc_binary {
	struct kobjc_binary *next;
	const char *path;
	bool is_executable;
	/* All of its segments. */
	uintptr_t start, end;
	/* The first run of read-only ones. */
	uintptr_t constant_start, constant_end;
};

/*
 * The binary that @address lies in, which from now on stays loaded. Asks the
 * dynamic loader, so the caller holds the runtime mutex and no other lock.
 */
const struct kobjc_binary *kobjc_binary_keep(const void *address);

/* Whether @address is in a kept binary, where the program cannot write. */
bool kobjc_is_constant(const void *address);

static inline bool kobjc_binary_contains(const struct kobjc_binary *binary,
					 const void *address)
{
	return (uintptr_t)address - binary->start < binary->end - binary->start;
}

#endif /* KOBJC_GNU_CLASS_BINARY_H */
