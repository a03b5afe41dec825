/* SPDX-License-Identifier: MIT */
/* The descriptor of /dev/kobjc, and the arena that is mapped from it. */
#ifndef KOBJC_KERNEL_DEVICE_H
#define KOBJC_KERNEL_DEVICE_H

#include <linux/kobjc.h>

/* Constant once the library has started. */
extern const struct kobjc_arena_header *kobjc_arena;

/* Ends the process, with one line that says why, if it cannot. */
void kobjc_device_open(void);

/*
 * Sends a request whose header has its size and flags. Returns what the ioctl
 * does, or a negative errno. Safe in a signal handler.
 */
int kobjc_device_send(unsigned long command, struct kobjc_header *request);

/* The three steps of a fork, with the gate closed. */
void kobjc_device_clone(void);
void kobjc_device_drop_clone(void);
void kobjc_device_adopt_clone(void);

#endif /* KOBJC_KERNEL_DEVICE_H */
