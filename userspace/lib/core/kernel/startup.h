/* SPDX-License-Identifier: MIT */
/*
 * Starting the runtime when it is first needed, so that a process which only
 * has the library loaded can do without the module.
 */
#ifndef KOBJC_CORE_KERNEL_STARTUP_H
#define KOBJC_CORE_KERNEL_STARTUP_H

/*
 * Starting opens the device and calls any @populate, which registers the
 * library's own classes. No other thread's request comes between the two. The caller may
 * hold any lock but the gate's, so @populate must take no other.
 */
void kobjc_defer_startup(void (*populate)(void));

/*
 * Starts the runtime unless that is done. Returns NULL, or why it cannot, in
 * words that last until an attempt has another outcome.
 */
const char *kobjc_try_startup(void);

/* Ends the process, with one line that says why, if it cannot. */
void kobjc_start_up(void);

/* Keeps the runtime from starting. Fork takes it before it closes the gate. */
void kobjc_startup_lock(void);
void kobjc_startup_unlock(void);

#endif /* KOBJC_CORE_KERNEL_STARTUP_H */
