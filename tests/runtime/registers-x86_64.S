/* SPDX-License-Identifier: MIT */
#include "registers.h"

.macro function name
	.globl	\name
	.type	\name, @function
\name:
	.cfi_startproc
.endm

.macro end_function name
	ret
	.cfi_endproc
	.size	\name, . - \name
.endm

.macro load_arguments kind, move
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\move	REGISTERS_VECTORS + 64 * \n(%r10), %\kind\n
	.endr
	mov	0(%r10), %rdi
	mov	8(%r10), %rsi
	mov	16(%r10), %rdx
	mov	24(%r10), %rcx
	mov	32(%r10), %r8
	mov	40(%r10), %r9
	mov	REGISTERS_EXTRA(%r10), %rax
.endm

.macro register_functions kind, move
function call_\kind
	mov	%rdi, %r11
	mov	%rsi, %r10
	/* The first push only aligns the stack. */
	push	%rax
	push	REGISTERS_STACK + 8(%r10)
	push	REGISTERS_STACK(%r10)
	.cfi_adjust_cfa_offset 24
	load_arguments \kind, \move
	call	*%r11
	add	$24, %rsp
	.cfi_adjust_cfa_offset -24
end_function call_\kind

function capture_\kind
	mov	captured@GOTPCREL(%rip), %r10
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\move	%\kind\n, REGISTERS_VECTORS + 64 * \n(%r10)
	.endr
	mov	%rdi, 0(%r10)
	mov	%rsi, 8(%r10)
	mov	%rdx, 16(%r10)
	mov	%rcx, 24(%r10)
	mov	%r8, 32(%r10)
	mov	%r9, 40(%r10)
	mov	%rax, REGISTERS_EXTRA(%r10)
	mov	8(%rsp), %rax
	mov	%rax, REGISTERS_STACK(%r10)
	mov	16(%rsp), %rax
	mov	%rax, REGISTERS_STACK + 8(%r10)
end_function capture_\kind

function clobber_\kind
	lea	junk(%rip), %r10
	load_arguments \kind, \move
end_function clobber_\kind
.endm

	.text
register_functions xmm, movups
register_functions ymm, vmovups
register_functions zmm, vmovups

	.section .rodata
junk:
	.fill	REGISTERS_VECTORS + 8 * 64, 1, 0xee

	.section .note.GNU-stack, "", @progbits
