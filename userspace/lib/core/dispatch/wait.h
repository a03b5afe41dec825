/* SPDX-License-Identifier: MIT */
/*
 * What a thread has on its stack while it waits for a +initialize. The kobjc
 * command looks for it in a thread that has been stopped.
 */
#ifndef KOBJC_CORE_DISPATCH_WAIT_H
#define KOBJC_CORE_DISPATCH_WAIT_H

#include <linux/kobjc.h>
#include <stdint.h>

struct kobjc_marked_wait {
	uint64_t mark;
	struct kobjc_subject request;
};

/* It depends on the @address of the wait, so that a copy is not taken for one. */
static inline uint64_t kobjc_wait_mark(uint64_t address)
{
	return address ^ 0x6b6f626a63776169;
}

#endif /* KOBJC_CORE_DISPATCH_WAIT_H */
