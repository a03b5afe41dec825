/* SPDX-License-Identifier: MIT */
/*
 * Assembly macros that search a method cache. A hit stores nothing, and changes
 * only r10, r11 and the flags. The selector is loaded before the IMP, which x86
 * does not reorder; see kmod/class/cache.c for the other side.
 */
#ifndef KOBJC_ARCH_X86_64_APPLE_SEND_MACROS_H
#define KOBJC_ARCH_X86_64_APPLE_SEND_MACROS_H

#include "apple/abi/offsets.h"
#include "apple/abi/tagged.h"
#include "arch/asm.h"

/* clang-format off */

/* Points r10 to the class of a tagged pointer. */
.macro find_tagged_class receiver
	mov	\receiver, %r10
	and	$KOBJC_TAG_MASK, %r10d
	shl	$3, %r10d
	add	_objc_tagged_classes@GOTPCREL(%rip), %r10
.endm

/* Puts the class of any receiver but nil in r10. */
.macro class_of_receiver receiver
	mov	\receiver, %r10
	test	%r10, %r10
	jns	.Lhas_isa\@
	find_tagged_class \receiver
.Lhas_isa\@:
	mov	(%r10), %r10
.endm

/* From the class in r10, finds the table in r10 and the first bucket in r11. */
.macro first_bucket selector32
	mov	CLASS_TABLE(%r10), %r10
	mov	TABLE_MASK(%r10), %r11d
	and	\selector32, %r11d
.endm

.macro next_bucket
	add	$BUCKET_SIZE, %r11d
	and	TABLE_MASK(%r10), %r11d
.endm

/* Goes on from a bucket that did not match, and falls through on a hit. */
.macro search selector, miss
.Lnext\@:
	cmpq	$0, TABLE_SELECTOR(%r10, %r11)
	je	\miss
	next_bucket
	cmp	\selector, TABLE_SELECTOR(%r10, %r11)
	jne	.Lnext\@
.endm

/*
 * Jumps to the cached IMP for rsi, even if that is a marker. @isa points to the
 * class.
 *
 * Start it on a cache line. Zen 4 fails to predict a jump with many targets if
 * the way there crosses into another line or takes two branches, so the first
 * two buckets share the line and each has its own jump.
 */
.macro jump_to_cached isa, miss
	mov	(\isa), %r10
	first_bucket %esi
	.rept	2
	cmp	%rsi, TABLE_SELECTOR(%r10, %r11)
	jne	1f
	jmp	*TABLE_IMP(%r10, %r11)
1:	next_bucket
	.endr
	cmp	%rsi, TABLE_SELECTOR(%r10, %r11)
	je	1f
	search	%rsi, \miss
1:	jmp	*TABLE_IMP(%r10, %r11)
.endm

/*
 * For the other forms, which may not jump to a marker: it takes the receiver
 * from rdi and starts at the receiver's class. From the class in r10, puts the
 * cached IMP in r11. With no @forward, the forward marker counts as an IMP.
 */
.macro load_cached selector, selector32, miss, forward
	first_bucket \selector32
	cmp	\selector, TABLE_SELECTOR(%r10, %r11)
	jne	8f
7:	mov	TABLE_IMP(%r10, %r11), %r11
	cmp	_objc_miss_marker@GOTPCREL(%rip), %r11
	je	\miss
	.ifnb	\forward
	cmp	_objc_forward_marker@GOTPCREL(%rip), %r11
	je	\forward
	.endif
.endm

/* The rest of load_cached, which goes out of the way of a first hit. */
.macro load_cached_further selector, miss
8:	search	\selector, \miss
	jmp	7b
.endm

/* Only the AVX form clears the rest of a ymm or zmm register. */
.macro return_zero x87_results = 0
	xor	%eax, %eax
	xor	%edx, %edx
	.rept	\x87_results
	fldz
	.endr
	mov	_objc_has_avx@GOTPCREL(%rip), %r10
	cmpb	%al, (%r10)
	je	1f
	vxorps	%xmm0, %xmm0, %xmm0
	vxorps	%xmm1, %xmm1, %xmm1
	ret
1:	xorps	%xmm0, %xmm0
	xorps	%xmm1, %xmm1
	ret
.endm

/* clang-format on */

#endif /* KOBJC_ARCH_X86_64_APPLE_SEND_MACROS_H */
