/* SPDX-License-Identifier: MIT */
/*
 * From a method call to a block call. A block takes itself where a method
 * takes the receiver, and the receiver where a method takes the selector, so
 * every other argument is in place already.
 */
#include "apple/object/block.h"
#include "arch/asm.h"

/* The model for each page of stubs. A stub passes its slot in r11. */
	.section .text.kobjc_block_stubs, "ax", %progbits
	.globl	kobjc_block_stubs
	.hidden	kobjc_block_stubs
	.balign	KOBJC_MAX_PAGE_SIZE
kobjc_block_stubs:
	.rept	KOBJC_MAX_PAGE_SIZE / KOBJC_STUB_SIZE
0:	branch_target
	lea	0b + KOBJC_SLOT_DISTANCE(%rip), %r11
	jmp	*KOBJC_SLOT_ENTRY(%r11)
	.org	0b + KOBJC_STUB_SIZE, 0xcc
	.endr

	internal kobjc_enter_block
	mov	%rdi, %rsi
	mov	(%r11), %rdi
	jmp	*KOBJC_BLOCK_INVOKE(%rdi)
	end	kobjc_enter_block

	internal kobjc_enter_block_stret
	mov	%rsi, %rdx
	mov	(%r11), %rsi
	jmp	*KOBJC_BLOCK_INVOKE(%rsi)
	end	kobjc_enter_block_stret
