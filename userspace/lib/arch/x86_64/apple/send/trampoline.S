/* SPDX-License-Identifier: MIT */
/* The ways from a send into C, with the arguments kept as they were. */

#include "macros.h"

/* The general argument registers and rax, in order, from the frame pointer. */
#define SAVED(index) (-56 + 8 * (index))(%rbp)
#define SAVED_SIZE 56

/* SSE, and the upper parts of ymm0-15 and of zmm0-15. */
#define XSAVE_COMPONENTS 0x46
#define XSAVE_MXCSR 24
#define XSAVE_HEADER 512

/* XSAVE, unlike plain moves, leaves unused upper halves marked as unused. */
.macro save_vectors
	mov	kobjc_xsave_size(%rip), %eax
	test	%eax, %eax
	jz	1f
	sub	%rax, %rsp
	and	$-64, %rsp
	.irp	i, 0, 1, 2, 3, 4, 5, 6, 7
	movq	$0, XSAVE_HEADER + 8 * \i(%rsp)
	.endr
	mov	$XSAVE_COMPONENTS, %eax
	xor	%edx, %edx
	xsave	(%rsp)
	jmp	2f
1:	sub	$16 * 8, %rsp
	and	$-16, %rsp
	.irp	i, 0, 1, 2, 3, 4, 5, 6, 7
	movaps	%xmm\i, 16 * \i(%rsp)
	.endr
2:
.endm

.macro restore_vectors
	cmpl	$0, kobjc_xsave_size(%rip)
	je	1f
	/* A rounding mode that +initialize has set stays set. */
	stmxcsr	XSAVE_MXCSR(%rsp)
	mov	$XSAVE_COMPONENTS, %eax
	xor	%edx, %edx
	xrstor	(%rsp)
	jmp	2f
1:	.irp	i, 0, 1, 2, 3, 4, 5, 6, 7
	movaps	16 * \i(%rsp), %xmm\i
	.endr
2:
.endm

/* Calls r11 as send.h describes, with r10 as its third argument. */
.macro trampoline name, stret
	internal \name
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub	$SAVED_SIZE, %rsp
	mov	%rdi, SAVED(0)
	mov	%rsi, SAVED(1)
	mov	%rdx, SAVED(2)
	mov	%rcx, SAVED(3)
	mov	%r8, SAVED(4)
	mov	%r9, SAVED(5)
	mov	%rax, SAVED(6)
	save_vectors

	lea	SAVED(\stret), %rdi
	mov	$\stret, %esi
	mov	%r10, %rdx
	call	*%r11
	mov	%rax, %r11

	restore_vectors
	mov	SAVED(0), %rdi
	mov	SAVED(1), %rsi
	mov	SAVED(2), %rdx
	mov	SAVED(3), %rcx
	mov	SAVED(4), %r8
	mov	SAVED(5), %r9
	mov	SAVED(6), %rax
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	jmp	*%r11
	end	\name
.endm

	trampoline	kobjc_trampoline, 0
	trampoline	kobjc_trampoline_stret, 1

	internal kobjc_miss_marker
	class_of_receiver %rdi
	lea	kobjc_miss(%rip), %r11
	jmp	kobjc_trampoline
	end	kobjc_miss_marker

/* Not _objc_msgForward itself, which a program may install as a method. */
	internal kobjc_forward_marker
	jmp	_objc_msgForward
	end	kobjc_forward_marker

/* The names that an image's own sends know them by: see start/send.S. */
	.globl	_objc_miss_marker, _objc_forward_marker
	.set	_objc_miss_marker, kobjc_miss_marker
	.set	_objc_forward_marker, kobjc_forward_marker

	internal kobjc_nop
	ret
	end	kobjc_nop

.macro forward name, handler, trampoline
	exported \name
	mov	\handler(%rip), %r11
	test	%r11, %r11
	jz	1f
	jmp	*%r11
1:	lea	kobjc_forward(%rip), %r11
	jmp	\trampoline
	end	\name
.endm

	forward	_objc_msgForward, kobjc_forward_handler, kobjc_trampoline
	forward	_objc_msgForward_stret, kobjc_forward_stret_handler, kobjc_trampoline_stret
