/* SPDX-License-Identifier: MIT */
/*
 * Assembly macros that search a method cache. A hit stores nothing, and changes
 * only x9 to x12, x16, x17 and the flags.
 *
 * The IMP's load is the one acquire that a send needs: see "Ordering" in
 * Documentation/design.rst.
 */
#ifndef KOBJC_ARCH_ARM64_APPLE_SEND_MACROS_H
#define KOBJC_ARCH_ARM64_APPLE_SEND_MACROS_H

#include "apple/abi/offsets.h"
#include "apple/abi/tagged.h"
#include "arch/asm.h"

#if TABLE_MASK
#error "load_cached takes the mask from the start of the table"
#endif

/* clang-format off */

/* Puts the class of any x0 but nil in x9. */
.macro class_of_receiver
	mov	x9, x0
	tbz	x0, 63, .Lhas_isa\@
	ands	x10, x0, KOBJC_TAG_MASK
	b.eq	.Lhas_isa\@
	adrp	x9, :got:_objc_tagged_classes
	ldr	x9, [x9, :got_lo12:_objc_tagged_classes]
	add	x9, x9, x10, lsl 3
.Lhas_isa\@:
	ldr	x9, [x9]
.endm

/* Loads the selector of the bucket at offset x11, and leaves x16 at its IMP. */
.macro try_bucket
	add	x16, x10, x11
	ldur	x17, [x16, TABLE_SELECTOR - TABLE_IMP]
	cmp	x17, x1
.endm

/* From the class in x9 and the selector in x1, puts an IMP or a marker in x17. */
.macro load_cached
	ldr	x10, [x9, CLASS_TABLE]
	ldr	w12, [x10], TABLE_IMP
	and	w11, w1, w12
	try_bucket
	b.ne	8f
7:	ldar	x17, [x16]
.endm

/* The rest of load_cached, which goes out of the way of a first hit. */
.macro load_cached_further miss
8:	cbz	x17, \miss
	add	w11, w11, BUCKET_SIZE
	and	w11, w11, w12
	try_bucket
	b.ne	8b
	b	7b
.endm

/* Jumps to the cached IMP for the class in x9, even if that is a marker. */
.macro jump_to_cached miss
	load_cached
	br	x17
	load_cached_further \miss
.endm

/*
 * Likewise for the objc_super in x0. It may not jump to
 * the miss marker, which would start again at the receiver's class.
 */
.macro jump_to_cached_super miss
	load_cached
	adrp	x16, :got:_objc_miss_marker
	ldr	x16, [x16, :got_lo12:_objc_miss_marker]
	cmp	x17, x16
	b.eq	\miss
	ldr	x0, [x0, SUPER_RECEIVER]
	br	x17
	load_cached_further \miss
.endm

/* Has @function choose where to jump: see trampoline.S. */
.macro trampoline_to function
	adrp	x10, \function
	add	x10, x10, :lo12:\function
	b	kobjc_trampoline
.endm

/* clang-format on */

#endif /* KOBJC_ARCH_ARM64_APPLE_SEND_MACROS_H */
