/* SPDX-License-Identifier: MIT */
/* The ways from a send into C, with the arguments kept as they were. */

#include "macros.h"

#define SAVED_X8 16
#define SAVED_ARGUMENTS 32
#define FRAME_SIZE (16 + ARGUMENTS_SIZE)

/*
 * Calls x10 as send.h describes, with x9 as its third argument. A linker's
 * veneer on the way here may change x16 and x17, but not those.
 */
	internal kobjc_trampoline
	enter_frame FRAME_SIZE
	str	x8, [sp, SAVED_X8]
	move_arguments stp, SAVED_ARGUMENTS

	add	x0, sp, SAVED_ARGUMENTS
	mov	w1, 0
	mov	x2, x9
	blr	x10
	mov	x17, x0

	move_arguments ldp, SAVED_ARGUMENTS
	ldr	x8, [sp, SAVED_X8]
	leave_frame FRAME_SIZE
	br	x17
	end	kobjc_trampoline

	internal kobjc_miss_marker
	ldr	x9, [x0]
	trampoline_to kobjc_miss
	end	kobjc_miss_marker

/* Not _objc_msgForward itself, which a program may install as a method. */
	internal kobjc_forward_marker
	b	.Lforward
	end	kobjc_forward_marker

/* The names that an image's own sends know them by: see start/send.S. */
	.globl	_objc_miss_marker, _objc_forward_marker
	.set	_objc_miss_marker, kobjc_miss_marker
	.set	_objc_forward_marker, kobjc_forward_marker

	internal kobjc_nop
	ret
	end	kobjc_nop

/* No method can take an SVE register, so q0 to q7 are all there is to save. */
	.globl	kobjc_measure_vector_state
	.hidden	kobjc_measure_vector_state
	.set	kobjc_measure_vector_state, kobjc_nop

	exported _objc_msgForward
.Lforward:
	adrp	x16, kobjc_forward_handler
	add	x16, x16, :lo12:kobjc_forward_handler
	ldar	x17, [x16]
	cbz	x17, 1f
	br	x17
1:	trampoline_to kobjc_forward
	end	_objc_msgForward
