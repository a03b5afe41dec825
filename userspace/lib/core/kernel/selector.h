/* SPDX-License-Identifier: MIT */
/*
 * Selectors. One is the address of the only copy of its name. That copy is the
 * kernel's, and so a key of the method caches, unless the library has kept it.
 */
#ifndef KOBJC_CORE_KERNEL_SELECTOR_H
#define KOBJC_CORE_KERNEL_SELECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "arena.h"

/* Never fails, whatever the name's length and however many came before. */
const char *kobjc_selector_named(const char *name);

/* Safe in a signal handler, and for any address. */
bool kobjc_selector_is_kept(const void *sel);

static inline bool kobjc_is_selector(const void *address)
{
	return kobjc_arena_contains(address) || kobjc_selector_is_kept(address);
}

/*
 * What to tell the kernel in place of a kept selector: its own for that name,
 * or else zero. Safe in a signal handler, as it does not pass the fork gate.
 */
uint64_t kobjc_selector_in_kernel(const char *kept);

/* A selector of the kernel's that no method has. Valid once any is kept. */
extern uint64_t kobjc_unknown_selector;

/* For selectors that the kernel has just given out: a kept one comes first. */
void kobjc_prefer_kept_selectors(const char **selectors, size_t count);

#endif /* KOBJC_CORE_KERNEL_SELECTOR_H */
