/* SPDX-License-Identifier: MIT */
/* What bridges, mocks and hooking libraries ask of a block, which is not null. */
#ifndef _BLOCK_PRIVATE_H_
#define _BLOCK_PRIVATE_H_

#include <stdbool.h>

#include <Block.h>

/* The type encoding of its function, or NULL if the compiler recorded none. */
OBJC_EXPORT const char *_Block_signature(void *block);
OBJC_EXPORT bool _Block_has_signature(void *block);

/* Whether it returns a structure in memory. */
OBJC_EXPORT bool _Block_use_stret(void *block);

/* Retains a block on the heap, unless its last reference has gone. */
OBJC_EXPORT bool _Block_tryRetain(const void *block);
OBJC_EXPORT bool _Block_isDeallocating(const void *block);

#endif /* _BLOCK_PRIVATE_H_ */
