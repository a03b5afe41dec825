/* SPDX-License-Identifier: MIT */
/*
 * What compiled code calls for each message. It searches the cache as
 * kobjc_cached_imp() does, and leaves a miss to C. Everything that follows a
 * send waits for it, so it has the shortest chain of dependent instructions.
 */

#include "arch/asm.h"
#include "gnu/abi/offsets.h"

/*
 * From the class in rax and the selector in rsi, returns a cached method or goes
 * to @slow.
 */
.macro probe slow
	mov	(%rsi), %rdx
	mov	CLASS_CACHE(%rax), %rcx
	movzwl	%dx, %eax
	and	%ecx, %eax
	shr	$KOBJC_MASK_BITS, %rcx
	cmp	TABLE_SELECTOR(%rcx, %rax), %rdx
	jne	2f
1:	mov	TABLE_IMP(%rcx, %rax), %rax
	cmp	$KOBJC_FORWARD_MARKER, %rax
	jbe	3f
	ret

	/* The search starts again, with the table's own mask. */
2:	mov	%edx, %eax
4:	and	TABLE_MASK(%rcx), %eax
	mov	TABLE_SELECTOR(%rcx, %rax), %r8
	cmp	%r8, %rdx
	je	1b
	add	$BUCKET_SIZE, %eax
	test	%r8, %r8
	jnz	4b
3:	jmp	\slow
.endm

	exported objc_msg_lookup, 64
	test	%rdi, %rdi
	jz	3f
	mov	(%rdi), %rax
	probe	kobjc_msg_lookup
	end	objc_msg_lookup

	exported objc_msg_lookup_super, 64
	cmpq	$0, SUPER_SELF(%rdi)
	je	3f
	mov	SUPER_CLASS(%rdi), %rax
	probe	kobjc_msg_lookup_super
	end	objc_msg_lookup_super
