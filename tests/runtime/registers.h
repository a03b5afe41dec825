/* SPDX-License-Identifier: MIT */
/* A send whose every argument register the test chooses and can read back. */
#ifndef KOBJC_TESTS_REGISTERS_H
#define KOBJC_TESTS_REGISTERS_H

#ifdef __x86_64__
/* rdi, rsi, rdx, rcx, r8, r9 */
#define REGISTERS_INTEGERS 6
#else
#define REGISTERS_INTEGERS 8
#endif

#define REGISTERS_EXTRA (8 * REGISTERS_INTEGERS)
#define REGISTERS_STACK (REGISTERS_EXTRA + 8)
#define REGISTERS_VECTORS (REGISTERS_STACK + 16)

#ifndef __ASSEMBLER__

#include <stddef.h>

struct registers {
	long integers[REGISTERS_INTEGERS];
	/* rax, which counts the vectors, or x8, which points to the result. */
	long extra;
	long stack[2];
	unsigned char vectors[8][64];
};

_Static_assert(offsetof(struct registers, extra) == REGISTERS_EXTRA, "extra");
_Static_assert(offsetof(struct registers, stack) == REGISTERS_STACK, "stack");
_Static_assert(offsetof(struct registers, vectors) == REGISTERS_VECTORS,
	       "vectors");

extern struct registers captured;

/*
 * For each size of vector: call() loads @arguments and calls @entry, capture()
 * is a method that stores its own in captured, and clobber() overwrites them.
 */
#define DECLARE_REGISTER_FUNCTIONS(kind)                                  \
	void call_##kind(void *entry, const struct registers *arguments); \
	void capture_##kind(void);                                        \
	void clobber_##kind(void)

DECLARE_REGISTER_FUNCTIONS(q);
DECLARE_REGISTER_FUNCTIONS(xmm);
DECLARE_REGISTER_FUNCTIONS(ymm);
DECLARE_REGISTER_FUNCTIONS(zmm);

#endif /* __ASSEMBLER__ */
#endif /* KOBJC_TESTS_REGISTERS_H */
