/* SPDX-License-Identifier: MIT */
/* How much address space the arena gets. */
#ifndef KOBJC_CORE_KERNEL_ARENA_H
#define KOBJC_CORE_KERNEL_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "device.h"

#define KOBJC_ARENA_VARIABLE "KOBJC_ARENA_MB"
/* The module allows no more. */
#define KOBJC_MAX_ARENA_MB 2048
/* Reserved after the arena, for a struct kobjc_reclaim and a parked clone. */
#define KOBJC_ARENA_TAIL (KOBJC_PARK_OFFSET + KOBJC_ARENA_GRANULE)

/* In bytes. Constant once the device is open. */
extern size_t kobjc_arena_size;

/* Safe in a signal handler. */
static inline bool kobjc_arena_contains(const void *pointer)
{
	return kobjc_device_is_open() &&
	       (uintptr_t)pointer - (uintptr_t)kobjc_arena < kobjc_arena_size;
}

bool kobjc_arena_setting_is_valid(void);

/* Chooses the size. Returns inaccessible memory, or fails as mmap() does. */
void *kobjc_reserve_arena(bool small);

#endif /* KOBJC_CORE_KERNEL_ARENA_H */
