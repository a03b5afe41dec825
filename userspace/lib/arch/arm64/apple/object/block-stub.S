/* SPDX-License-Identifier: MIT */
/*
 * From a method call to a block call. A block takes itself where a method
 * takes the receiver, and the receiver where a method takes the selector, so
 * every other argument is in place already.
 */
#include "apple/object/block.h"
#include "arch/asm.h"

/* The model for each page of stubs. A stub passes its slot in x9. */
	.section .text.kobjc_block_stubs, "ax", %progbits
	.globl	kobjc_block_stubs
	.hidden	kobjc_block_stubs
	.balign	KOBJC_MAX_PAGE_SIZE
kobjc_block_stubs:
	.rept	KOBJC_MAX_PAGE_SIZE / KOBJC_STUB_SIZE
0:	branch_target
	adr	x9, 0b + KOBJC_SLOT_DISTANCE
	ldr	x16, [x9, KOBJC_SLOT_ENTRY]
	br	x16
	.org	0b + KOBJC_STUB_SIZE
	.endr

	internal kobjc_enter_block
	mov	x1, x0
	ldr	x0, [x9]
	ldr	x16, [x0, KOBJC_BLOCK_INVOKE]
	br	x16
	end	kobjc_enter_block

/* The address of a result stays in x8. */
	.globl	kobjc_enter_block_stret
	.hidden	kobjc_enter_block_stret
	.set	kobjc_enter_block_stret, kobjc_enter_block
