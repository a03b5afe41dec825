/* SPDX-License-Identifier: MIT */
/*
 * The fork gate. A fork copies the kernel's state first and the process's
 * memory later, and no answer from between the two may reach that memory.
 *
 * The gate is closed before the first copy and opened after the second. So an
 * answer is safe to use if the gate is seen open at any time after it came: it
 * is older than the next fork's first copy. A thread holds nothing while it
 * asks, and may be interrupted or leave by siglongjmp() at any point.
 *
 * What a thread reads from the arena is such an answer too.
 */
#ifndef KOBJC_CORE_KERNEL_GATE_H
#define KOBJC_CORE_KERNEL_GATE_H

#include <stdbool.h>

/* Safe in a signal handler. */
bool kobjc_gate_is_open(void);
/* Waits for the end of another thread's fork, if one is under way. */
void kobjc_gate_pass(void);

/* A mutex that also keeps forks out, for stores that a child needs whole. */
void kobjc_gate_hold(void);
void kobjc_gate_release(void);

/* For a fork, which has blocked its signals. */
void kobjc_gate_close(void);
void kobjc_gate_open(void);

#endif /* KOBJC_CORE_KERNEL_GATE_H */
