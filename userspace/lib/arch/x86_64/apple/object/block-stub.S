/* SPDX-License-Identifier: MIT */
/*
 * From a method call to a block call. A block takes itself where a method
 * takes the receiver, and the receiver where a method takes the selector, so
 * every other argument is in place already.
 */
#include "apple/object/block.h"
#include "arch/asm.h"

/* Copied to fill a page of stubs. Passes the stub's slot in r11. */
	.section .rodata
	.globl	kobjc_block_stub
	.hidden	kobjc_block_stub
kobjc_block_stub:
0:	branch_target
	lea	0b + KOBJC_SLOT_DISTANCE(%rip), %r11
	jmp	*KOBJC_SLOT_ENTRY(%r11)
	.org	0b + KOBJC_STUB_SIZE, 0xcc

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
