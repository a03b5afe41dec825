// SPDX-License-Identifier: MIT
/*
 * The blocks runtime. A block on the heap is counted like any other object,
 * which gives it weak references and associations too.
 */
#include "block.h"

#include <malloc.h>
#include <string.h>

#include <Block_private.h>
#include <objc/NSObject.h>
#include <objc/objc-arc.h>

#include "core/base/report.h"
#include "heap.h"
#include "immortal.h"
#include "lifetime.h"
#include "zombie.h"

/* A zmm register's. */
#define MAX_CAPTURE_ALIGNMENT 64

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
	if (*memory)
		kobjc_heap_free(*memory);
}

/*
 * Copies @size bytes from the stack. Nothing records how aligned a capture must
 * be, so the copy is as aligned as the original, as far as that has room for a
 * vector and a header.
 */
static void *duplicate(const void *original, size_t size)
{
	uintptr_t alignment = _Alignof(max_align_t);
	void *copy;

	while (alignment < MAX_CAPTURE_ALIGNMENT && size >= 4 * alignment &&
	       !((uintptr_t)original % (2 * alignment)))
		alignment *= 2;
	copy = kobjc_heap_alloc(kobjc_cell_size(size, alignment));
	if (!copy) {
		copy = kobjc_must(memalign(alignment, size));
		kobjc_forget_object(copy);
	}
	return memcpy(copy, original, size);
}

static void *copy_to_heap(const struct kobjc_block *block)
{
	/* A captured C++ object's constructor may throw. */
	void *memory __attribute__((cleanup(free_unless_kept))) =
		duplicate(block, block->descriptor->size);
	struct kobjc_block *copy = memory;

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
	if (kobjc_keeps_zombies())
		kobjc_make_zombie((id)block);
	else
		kobjc_heap_free(block);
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

bool _Block_tryRetain(const void *pointer)
{
	const struct kobjc_block *block = pointer;

	return !(block->flags & KOBJC_BLOCK_ON_HEAP) ||
	       _objc_rootTryRetain((id)block);
}

bool _Block_isDeallocating(const void *pointer)
{
	const struct kobjc_block *block = pointer;

	return block->flags & KOBJC_BLOCK_ON_HEAP &&
	       _objc_rootIsDeallocating((id)block);
}

const char *_Block_signature(void *pointer)
{
	const struct kobjc_block *block = pointer;
	const void *field = &block->descriptor->copy;

	if (!(block->flags & KOBJC_BLOCK_HAS_SIGNATURE))
		return NULL;
	if (block->flags & KOBJC_BLOCK_HAS_HELPERS)
		field = block->descriptor + 1;
	return *(const char *const *)field;
}

bool _Block_has_signature(void *block)
{
	return _Block_signature(block);
}

bool _Block_use_stret(void *block)
{
	return kobjc_block_uses_stret(block);
}

/* The first reference to the heap's copy is the declaring frame's. */
static struct byref *retain_byref(struct byref *byref)
{
	struct byref *copy = byref->forwarding;

	if (!(copy->flags & KOBJC_BLOCK_ON_HEAP)) {
		copy = duplicate(byref, byref->size);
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
	kobjc_heap_free(byref);
}

void _Block_object_assign(void *to, const void *value, int kind)
{
	switch (kind) {
	case KOBJC_FIELD_IS_OBJECT:
		objc_retain((id)value);
		break;
	case KOBJC_FIELD_IS_BLOCK:
		value = _Block_copy(value);
		break;
	case KOBJC_FIELD_IS_BYREF:
	case KOBJC_FIELD_IS_BYREF | KOBJC_FIELD_IS_WEAK:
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
	case KOBJC_FIELD_IS_OBJECT:
		objc_release((id)value);
		break;
	case KOBJC_FIELD_IS_BLOCK:
		_Block_release(value);
		break;
	case KOBJC_FIELD_IS_BYREF:
	case KOBJC_FIELD_IS_BYREF | KOBJC_FIELD_IS_WEAK:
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
