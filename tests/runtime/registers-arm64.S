/* SPDX-License-Identifier: MIT */
#include "registers.h"

.macro function name
	.globl	\name
	.type	\name, %function
\name:
	.cfi_startproc
.endm

.macro end_function name
	ret
	.cfi_endproc
	.size	\name, . - \name
.endm

/* Loads them with ldr, or stores them with str, at x9. */
.macro move_arguments move
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8
	\move	x\n, [x9, 8 * \n]
	.endr
	add	x10, x9, REGISTERS_VECTORS
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\move	q\n, [x10, 64 * \n]
	.endr
.endm

	.text
function call_q
	mov	x17, x0
	mov	x9, x1
	ldp	x10, x11, [x9, REGISTERS_STACK]
	stp	x10, x11, [sp, -32]!
	.cfi_def_cfa_offset 32
	str	x30, [sp, 16]
	.cfi_rel_offset x30, 16
	move_arguments ldr
	blr	x17
	ldr	x30, [sp, 16]
	add	sp, sp, 32
	.cfi_restore x30
	.cfi_def_cfa_offset 0
end_function call_q

function capture_q
	adrp	x9, captured
	add	x9, x9, :lo12:captured
	move_arguments str
	ldp	x10, x11, [sp]
	stp	x10, x11, [x9, REGISTERS_STACK]
end_function capture_q

function clobber_q
	adrp	x9, junk
	add	x9, x9, :lo12:junk
	move_arguments ldr
end_function clobber_q

	.section .rodata
junk:
	.fill	REGISTERS_VECTORS + 8 * 64, 1, 0xee

	.section .note.GNU-stack, "", %progbits
