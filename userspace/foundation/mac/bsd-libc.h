/* SPDX-License-Identifier: MIT */
/* What a Mac's C library has and glibc lacks. libbsd has more. */
#ifndef KOBJC_BSD_LIBC_H
#define KOBJC_BSD_LIBC_H

#include <stdlib.h>

static inline void *kobjc_reallocf(void *memory, size_t size)
{
	void *moved = realloc(memory, size);

	if (!moved && size)
		free(memory);
	return moved;
}

/* A macro, so that a program can still declare libbsd's. */
#define reallocf kobjc_reallocf

#endif /* KOBJC_BSD_LIBC_H */
