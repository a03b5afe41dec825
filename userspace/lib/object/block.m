// SPDX-License-Identifier: MIT
/*
 * The blocks runtime. A block on the heap is counted like any other object,
 * which gives it weak references and associations too.
 */
#include "block.h"

#include <stdlib.h>
#include <string.h>

#include <Block.h>
#include <objc/NSObject.h>
#include <objc/objc-arc.h>

#include "immortal.h"
#include "kernel/report.h"
#include "lifetime.h"

/* What a helper says it has captured. */
enum {
	FIELD_IS_OBJECT = 3,
	FIELD_IS_BLOCK = 7,
	FIELD_IS_BYREF = 8,
	FIELD_IS_WEAK = 16,
	/* Added by a __block variable's helper: without ARC it owns nothing. */
	FIELD_IN_BYREF = 128,
};

/* A __block variable. The variable itself follows the fields in use. */
struct byref {
	void *isa;
	struct byref *forwarding;
	uint32_t flags;
	uint32_t size;
	/* Present only with KOBJC_BLOCK_HAS_HELPERS. */
	void (*keep)(struct byref *to, struct byref *from);
	void (*destroy)(struct byref *byref);
};

@interface NSBlock : NSObject
@end

OBJC_VISIBLE
@interface __NSStackBlock__ : NSBlock
@end

OBJC_VISIBLE
@interface __NSGlobalBlock__ : NSBlock
@end

OBJC_VISIBLE
@interface __NSMallocBlock__ : NSBlock
@end

KOBJC_CLASS_ALIAS("_NSConcreteStackBlock", __NSStackBlock__);
KOBJC_CLASS_ALIAS("_NSConcreteGlobalBlock", __NSGlobalBlock__);
KOBJC_CLASS_ALIAS("_NSConcreteMallocBlock", __NSMallocBlock__);

/* The class without a message to it, which C programs need not pay for. */
extern char heap_block_class[] __asm__("_NSConcreteMallocBlock");

static void free_unless_kept(void **memory)
{
	free(*memory);
}

static void *copy_to_heap(const struct kobjc_block *block)
{
	size_t size = block->descriptor->size;
	/* A captured C++ object's constructor may throw. */
	void *memory __attribute__((cleanup(free_unless_kept))) =
		kobjc_must(malloc(size));
	struct kobjc_block *copy = memcpy(memory, block, size);

	kobjc_forget_object((id)copy);
	copy->isa = (Class)heap_block_class;
	copy->flags |= KOBJC_BLOCK_ON_HEAP;
	if (block->flags & KOBJC_BLOCK_HAS_HELPERS)
		block->descriptor->copy(copy, block);
	memory = NULL;
	return copy;
}

static void free_block(struct kobjc_block *block)
{
	if (block->flags & KOBJC_BLOCK_HAS_HELPERS)
		block->descriptor->dispose(block);
	kobjc_forget_object((id)block);
	free(block);
}

void *_Block_copy(const void *pointer)
{
	const struct kobjc_block *block = pointer;

	if (!block || (block->flags & KOBJC_BLOCK_IS_GLOBAL))
		return (void *)block;
	if (block->flags & KOBJC_BLOCK_ON_HEAP)
		return _objc_rootRetain((id)block);
	return copy_to_heap(block);
}

id objc_retainBlock(id block)
{
	return _Block_copy(block);
}

void _Block_release(const void *pointer)
{
	struct kobjc_block *block = (struct kobjc_block *)pointer;

	if (block && (block->flags & KOBJC_BLOCK_ON_HEAP) &&
	    _objc_rootReleaseWasZero((id)block))
		free_block(block);
}

/* The first reference to the heap's copy is the declaring frame's. */
static struct byref *retain_byref(struct byref *byref)
{
	struct byref *copy = byref->forwarding;

	if (!(copy->flags & KOBJC_BLOCK_ON_HEAP)) {
		copy = memcpy(kobjc_must(malloc(byref->size)), byref,
			      byref->size);
		kobjc_forget_object((id)copy);
		copy->flags |= KOBJC_BLOCK_ON_HEAP;
		copy->forwarding = copy;
		byref->forwarding = copy;
		if (byref->flags & KOBJC_BLOCK_HAS_HELPERS)
			byref->keep(copy, byref);
	}
	_objc_rootRetain((id)copy);
	return copy;
}

static void release_byref(const struct byref *reference)
{
	struct byref *byref = reference->forwarding;

	if (!(byref->flags & KOBJC_BLOCK_ON_HEAP) ||
	    !_objc_rootReleaseWasZero((id)byref))
		return;
	if (byref->flags & KOBJC_BLOCK_HAS_HELPERS)
		byref->destroy(byref);
	kobjc_forget_object((id)byref);
	free(byref);
}

void _Block_object_assign(void *to, const void *value, int kind)
{
	switch (kind) {
	case FIELD_IS_OBJECT:
		objc_retain((id)value);
		break;
	case FIELD_IS_BLOCK:
		value = _Block_copy(value);
		break;
	case FIELD_IS_BYREF:
	case FIELD_IS_BYREF | FIELD_IS_WEAK:
		value = retain_byref((struct byref *)value);
		break;
	default:
		break;
	}
	*(const void **)to = value;
}

void _Block_object_dispose(const void *value, int kind)
{
	switch (kind) {
	case FIELD_IS_OBJECT:
		objc_release((id)value);
		break;
	case FIELD_IS_BLOCK:
		_Block_release(value);
		break;
	case FIELD_IS_BYREF:
	case FIELD_IS_BYREF | FIELD_IS_WEAK:
		release_byref(value);
		break;
	default:
		break;
	}
}

@implementation NSBlock

- (id)copyWithZone:(struct _NSZone *)zone
{
	return _Block_copy(self);
}

@end

@implementation __NSStackBlock__
KOBJC_IMMORTAL(-)
@end

@implementation __NSGlobalBlock__
KOBJC_IMMORTAL(-)
@end

@implementation __NSMallocBlock__

/* NSObject's would free the block a second time. */
#pragma clang diagnostic ignored "-Wobjc-missing-super-calls"
- (void)dealloc
{
	free_block((struct kobjc_block *)self);
}

@end
