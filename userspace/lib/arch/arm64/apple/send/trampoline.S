/* SPDX-License-Identifier: MIT */
/* The ways from a send into C, with the arguments kept as they were. */

#include "macros.h"

#define SAVED_X8 16
#define SAVED_ARGUMENTS 32
#define FRAME_SIZE (16 + ARGUMENTS_SIZE)

/* In vector lengths: 16 predicates take two, and then come 24 vectors. */
#define SVE_SIZE 26

	.arch_extension sve

/*
 * A function with SVE arguments has them in z0-z7 and p0-p3, and must preserve
 * z8-z23 and p4-p15. A system call keeps no more than 128 bits of each.
 */
.macro move_sve move
	.irp	i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	\move	p\i, [sp, \i, mul vl]
	\move	z\i, [sp, 2 + \i, mul vl]
	.endr
	.irp	i, 16, 17, 18, 19, 20, 21, 22, 23
	\move	z\i, [sp, 2 + \i, mul vl]
	.endr
.endm

/*
 * Calls x10 as send.h describes, with x9 as its third argument. A linker's
 * veneer on the way here may change x16 and x17, but not those.
 */
	internal kobjc_trampoline
	enter_frame FRAME_SIZE
	str	x8, [sp, SAVED_X8]
	move_arguments stp, SAVED_ARGUMENTS
	.cfi_def_cfa_register x29
	adrp	x16, kobjc_has_sve
	ldrb	w16, [x16, :lo12:kobjc_has_sve]
	cbz	w16, 1f
	addvl	sp, sp, -SVE_SIZE
	move_sve str

1:	add	x0, x29, SAVED_ARGUMENTS
	mov	w1, 0
	mov	x2, x9
	blr	x10
	mov	x17, x0

	/* Loading a q register clears the rest of its z, so this comes first. */
	move_arguments ldp, SAVED_ARGUMENTS, x29
	ldr	x8, [x29, SAVED_X8]
	cmp	sp, x29
	b.eq	2f
	move_sve ldr
	mov	sp, x29
2:	.cfi_def_cfa_register sp
	leave_frame FRAME_SIZE
	br	x17
	end	kobjc_trampoline

	internal kobjc_miss_marker
	class_of_receiver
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

	exported _objc_msgForward
.Lforward:
	adrp	x16, kobjc_forward_handler
	add	x16, x16, :lo12:kobjc_forward_handler
	ldar	x17, [x16]
	cbz	x17, 1f
	br	x17
1:	trampoline_to kobjc_forward
	end	_objc_msgForward
