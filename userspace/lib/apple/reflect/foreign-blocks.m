// SPDX-License-Identifier: MIT
/*
 * A libBlocksRuntime that comes first in the loader's search copies and frees
 * all blocks, since C code may hold some already. It knows nothing of objects:
 * it retains none that a block captures, and a block's isa is empty memory.
 */
#include "foreign-blocks.h"

#include <Block.h>
#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include "apple/abi/abi.h"
#include "apple/object/block.h"
#include "core/base/report.h"
#include "core/base/storage.h"

extern void *stack_isa[] __asm__("_NSConcreteStackBlock");
extern void *global_isa[] __asm__("_NSConcreteGlobalBlock");
extern void *heap_isa[] __asm__("_NSConcreteMallocBlock");
/* A framework's runtime, which makes its own classes, has no use for this one. */
extern void *collected_isa[] __asm__("_NSConcreteWeakBlockVariable")
	__attribute__((weak));

/* kobjc.pc has the linker send the calls of a block's helpers to these two. */
OBJC_EXPORT void __wrap__Block_object_assign(void *to, const void *value,
					     int kind)
{
	if (kind == KOBJC_FIELD_IS_OBJECT) {
		objc_retain((id)value);
		*(const void **)to = value;
	} else {
		_Block_object_assign(to, value, kind);
	}
}

OBJC_EXPORT void __wrap__Block_object_dispose(const void *value, int kind)
{
	if (kind == KOBJC_FIELD_IS_OBJECT)
		objc_release((id)value);
	else
		_Block_object_dispose(value, kind);
}

/* Debian's libBlocksRuntime leaves a copy with the isa of its original. */
static bool is_on_heap(id block)
{
	return ((struct kobjc_block *)block)->flags & KOBJC_BLOCK_ON_HEAP;
}

@interface __NSStackBlock__ : NSObject
@end

@interface __NSForeignBlock__ : __NSStackBlock__
@end

@implementation __NSForeignBlock__

- (id)retain
{
	return is_on_heap(self) ? _Block_copy(self) : [super retain];
}

- (oneway void)release
{
	if (is_on_heap(self))
		_Block_release(self);
}

- (id)autorelease
{
	return is_on_heap(self) ? _objc_rootAutorelease(self) : self;
}

/* The reference would dangle, since nothing says when the block is freed. */
- (BOOL)allowsWeakReference
{
	if (is_on_heap(self))
		kobjc_fatal(
			"libBlocksRuntime's blocks cannot have weak references; link or preload libkobjc ahead of it");
	return YES;
}

@end

extern char foreign_block_class[] __asm__("OBJC_CLASS_$___NSForeignBlock__");

static void adopt(void **isa, const char *name)
{
	if (!*isa)
		objc_registerClassPair(objc_initializeClassPair(
			(Class)foreign_block_class, name, (Class)isa,
			kobjc_storage_alloc_with(sizeof(struct objc_class),
						 0)));
}

bool kobjc_blocks_lack_classes(void)
{
	return collected_isa && !(*stack_isa && *global_isa && *heap_isa);
}

void kobjc_adopt_foreign_blocks(void)
{
	if (!kobjc_blocks_lack_classes())
		return;
	adopt(stack_isa, "__NSForeignStackBlock__");
	adopt(global_isa, "__NSForeignGlobalBlock__");
	adopt(heap_isa, "__NSForeignMallocBlock__");
}
