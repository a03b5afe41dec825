/* SPDX-License-Identifier: MIT */
/*
 * The way to -forward::, which takes a message's arguments and returns its
 * result in the forms of gcc's __builtin_apply().
 */

#include "arch/asm.h"

#define ARGUMENTS_SIZE 200
#define ARGUMENT_VECTORS 48
#define RESULT_VECTORS 64

.macro trampoline name, stret
	internal \name
	sub	$ARGUMENTS_SIZE, %rsp
	.cfi_adjust_cfa_offset ARGUMENTS_SIZE
	mov	%rax, 8(%rsp)
	mov	%rdx, 16(%rsp)
	mov	%rcx, 24(%rsp)
	mov	%rsi, 32(%rsp)
	mov	%rdi, 40(%rsp)
	.irp	i, 0, 1, 2, 3, 4, 5, 6, 7
	movaps	%xmm\i, ARGUMENT_VECTORS + 16 * \i(%rsp)
	.endr
	mov	%r8, 176(%rsp)
	mov	%r9, 184(%rsp)
	lea	ARGUMENTS_SIZE + 8(%rsp), %rax
	mov	%rax, (%rsp)

	.if	\stret
	mov	%rsi, %rdi
	mov	%rdx, %rsi
	.endif
	mov	%rsp, %rdx
	call	kobjc_forward

	.if	\stret
	mov	40(%rsp), %rax
	.else
	xor	%edx, %edx
	xorps	%xmm0, %xmm0
	xorps	%xmm1, %xmm1
	test	%rax, %rax
	jz	1f
	movups	RESULT_VECTORS(%rax), %xmm0
	movups	RESULT_VECTORS + 16(%rax), %xmm1
	mov	8(%rax), %rdx
	mov	(%rax), %rax
1:
	.endif
	add	$ARGUMENTS_SIZE, %rsp
	.cfi_adjust_cfa_offset -ARGUMENTS_SIZE
	ret
	end	\name
.endm

	trampoline kobjc_forward_trampoline, 0
	trampoline kobjc_forward_stret_trampoline, 1

/* The first argument is nil, or else the address of a returned structure. */
	exported nil_method
	mov	%rdi, %rax
	xor	%edx, %edx
	xorps	%xmm0, %xmm0
	xorps	%xmm1, %xmm1
	ret
	end	nil_method
