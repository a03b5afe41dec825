/* SPDX-License-Identifier: MIT */
/* The other side of kobjc_replace_if_owner(): see arch/cpu.h. */
#ifndef KOBJC_APPLE_OBJECT_BARRIER_H
#define KOBJC_APPLE_OBJECT_BARRIER_H

#include <stdbool.h>

/* Returns whether this CPU, kernel and sandbox allow both functions. */
bool kobjc_barrier_start(void);

/*
 * Has each thread order its accesses. Afterwards none can still replace a word
 * on the strength of an owner that it read earlier. Safe in a signal handler.
 */
void kobjc_barrier_all_threads(void);

#endif /* KOBJC_APPLE_OBJECT_BARRIER_H */
