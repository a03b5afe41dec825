/* SPDX-License-Identifier: MIT */
/*
 * Telling a program's sanitizer what it cannot see. The library is not
 * instrumented, so ThreadSanitizer knows of its pthread locks, but not of its
 * atomics and futexes, nor of anything that passes through the kernel.
 */
#ifndef KOBJC_CORE_BASE_SANITIZER_H
#define KOBJC_CORE_BASE_SANITIZER_H

#include <stdbool.h>
#include <stddef.h>

#include "options.h"

#define KOBJC_SANITIZER(symbol) __asm__(symbol) __attribute__((weak))

void tsan_acquire(const void *address) KOBJC_SANITIZER("__tsan_acquire");
void tsan_release(const void *address) KOBJC_SANITIZER("__tsan_release");
void lsan_add_roots(const void *start, size_t size)
	KOBJC_SANITIZER("__lsan_register_root_region");

/* The address through which every change to the runtime is handed over. */
#define KOBJC_CHANGES ((const void *)kobjc_options)

static inline bool kobjc_has_tsan(void)
{
	return __builtin_expect(!!tsan_acquire, 0);
}

/* What a thread does before this, another has seen after the next function. */
static inline void kobjc_happens_before(const void *address)
{
	if (kobjc_has_tsan())
		tsan_release(address);
}

static inline void kobjc_happens_after(const void *address)
{
	if (kobjc_has_tsan())
		tsan_acquire(address);
}

/* LeakSanitizer does not look for pointers in memory from mmap(). */
static inline void kobjc_holds_pointers(const void *start, size_t size)
{
	if (lsan_add_roots)
		lsan_add_roots(start, size);
}

#endif /* KOBJC_CORE_BASE_SANITIZER_H */
