/* SPDX-License-Identifier: MIT */
/*
 * The way to -forward::, which takes a message's arguments and returns its
 * result in the forms of gcc's __builtin_apply().
 */

#include "arch/asm.h"

/* The address of the arguments on the stack, x8, and then the other registers. */
#define APPLY_ARGUMENTS 16
#define APPLY_REGISTERS 32
#define FRAME_SIZE (16 + ARGUMENTS_SIZE)
#define RESULT_VECTORS 16

	internal kobjc_forward_trampoline
	mov	x9, sp
	enter_frame FRAME_SIZE
	stp	x9, x8, [sp, APPLY_ARGUMENTS]
	move_arguments stp, APPLY_REGISTERS

	add	x2, sp, APPLY_ARGUMENTS
	bl	kobjc_forward

	clear_result
	cbz	x0, 1f
	ldp	q0, q1, [x0, RESULT_VECTORS]
	ldp	q2, q3, [x0, RESULT_VECTORS + 32]
	ldp	x0, x1, [x0]
1:	leave_frame FRAME_SIZE
	ret
	end	kobjc_forward_trampoline

/* The address of a result is in x8, which displaces no argument. */
	.globl	kobjc_forward_stret_trampoline
	.hidden	kobjc_forward_stret_trampoline
	.set	kobjc_forward_stret_trampoline, kobjc_forward_trampoline

/* The receiver in x0 is nil already. */
	exported nil_method
	clear_result
	ret
	end	nil_method
