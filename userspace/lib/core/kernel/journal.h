/* SPDX-License-Identifier: MIT */
/* The arena's journal, which says what answers the latest changes concern. */
#ifndef KOBJC_CORE_KERNEL_JOURNAL_H
#define KOBJC_CORE_KERNEL_JOURNAL_H

#include "device.h"

/* To be read before asking what is to be remembered. */
static inline uint64_t kobjc_generation(void)
{
	return __atomic_load_n(&kobjc_arena->generation, __ATOMIC_ACQUIRE);
}

/*
 * Whether what was true of @subject in @cls at generation @then still is at
 * @now. Any change concerns KOBJC_CHANGED_ALL as a @subject.
 * Safe in a signal handler.
 */
bool kobjc_is_unchanged(uint64_t then, uint64_t now, uintptr_t cls,
			uintptr_t subject);

#endif /* KOBJC_CORE_KERNEL_JOURNAL_H */
