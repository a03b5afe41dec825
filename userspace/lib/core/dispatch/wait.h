/* SPDX-License-Identifier: MIT */
/*
 * How the kobjc command tells what a stopped thread waits for. A wait for a
 * +initialize leaves this structure on the stack.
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

/*
 * A wait for a monitor passes the object and the mark of its lock word in futex()'s
 * two unused arguments. That word holds the owner's thread id, in these bits.
 */
#define KOBJC_OWNER_SHIFT 1
#define KOBJC_OWNER_BITS 22

static inline int kobjc_monitor_owner(uint32_t word)
{
	return (int)(word >> KOBJC_OWNER_SHIFT) % (1 << KOBJC_OWNER_BITS);
}

#endif /* KOBJC_CORE_DISPATCH_WAIT_H */
