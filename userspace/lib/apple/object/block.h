/* SPDX-License-Identifier: MIT */
/* Blocks, as clang's Block Implementation Specification lays them out. */
#ifndef KOBJC_APPLE_OBJECT_BLOCK_H
#define KOBJC_APPLE_OBJECT_BLOCK_H

#include "arch/cpu.h"

#define KOBJC_BLOCK_INVOKE 16

/* block-stub.S: each stub finds its slot this far above itself. */
#define KOBJC_SLOT_DISTANCE KOBJC_MAX_PAGE_SIZE
#define KOBJC_STUB_SIZE 16
#define KOBJC_SLOT_ENTRY 8

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

#include <objc/objc.h>

/* For blocks and __block variables both. The first is the runtime's to set. */
#define KOBJC_BLOCK_ON_HEAP (1U << 24)
#define KOBJC_BLOCK_HAS_HELPERS (1U << 25)
#define KOBJC_BLOCK_IS_GLOBAL (1U << 28)
/* Means something only together with a signature. */
#define KOBJC_BLOCK_USES_STRET (1U << 29)
#define KOBJC_BLOCK_HAS_SIGNATURE (1U << 30)

/* What a helper says it has captured. */
enum {
	KOBJC_FIELD_IS_OBJECT = 3,
	KOBJC_FIELD_IS_BLOCK = 7,
	KOBJC_FIELD_IS_BYREF = 8,
	KOBJC_FIELD_IS_WEAK = 16,
	/* Added by a __block variable's helper: without ARC it owns nothing. */
	KOBJC_FIELD_IN_BYREF = 128,
};

struct kobjc_block {
	Class isa;
	uint32_t flags;
	uint32_t reserved;
	void (*invoke)(void);
	const struct kobjc_block_descriptor *descriptor;
};

struct kobjc_block_descriptor {
	unsigned long reserved;
	unsigned long size;
	/* Present only with KOBJC_BLOCK_HAS_HELPERS. */
	void (*copy)(struct kobjc_block *to, const struct kobjc_block *from);
	void (*dispose)(struct kobjc_block *block);
	/* With KOBJC_BLOCK_HAS_SIGNATURE, that follows the fields in use. */
};

static inline bool kobjc_block_uses_stret(const struct kobjc_block *block)
{
	return block->flags & KOBJC_BLOCK_HAS_SIGNATURE &&
	       block->flags & KOBJC_BLOCK_USES_STRET;
}

_Static_assert(offsetof(struct kobjc_block, invoke) == KOBJC_BLOCK_INVOKE,
	       "block-stub.S jumps through this field");

extern const char kobjc_block_stubs[KOBJC_MAX_PAGE_SIZE];
void kobjc_enter_block(void);
void kobjc_enter_block_stret(void);

#endif /* __ASSEMBLER__ */
#endif /* KOBJC_APPLE_OBJECT_BLOCK_H */
