/* SPDX-License-Identifier: MIT */
/* Macros for the assembly files. */
#ifndef KOBJC_ARCH_ASM_H
#define KOBJC_ARCH_ASM_H

#include "cpu.h"

#define NT_GNU_PROPERTY_TYPE_0 5

/* clang-format off */
.macro exported name, alignment = 16
	.text
	.globl	\name
	.type	\name, %function
	.balign	\alignment
\name:
	.cfi_startproc
	branch_target
.endm

.macro internal name
	.hidden	\name
	exported \name
.endm

/* A hidden function of send.a, which an image gets once however it is linked. */
.macro local_send name
	.section .text.\name, "axG", %progbits, kobjc_send, comdat
	.globl	\name
	.hidden	\name
	.type	\name, %function
	.balign	64
\name:
	.cfi_startproc
	branch_target
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

/* A linker marks its output only if every input has this note. */
	.section .note.gnu.property, "a", %note
	.balign	8
	.long	4, 16, NT_GNU_PROPERTY_TYPE_0
	.asciz	"GNU"
	.long	KOBJC_FEATURES_PROPERTY, 4, KOBJC_FEATURES, 0

	.section .note.GNU-stack, "", %progbits
/* clang-format on */

#endif /* KOBJC_ARCH_ASM_H */
