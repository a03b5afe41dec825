/* SPDX-License-Identifier: MIT */
/* Macros for the assembly files. */
#ifndef KOBJC_ARCH_ASM_H
#define KOBJC_ARCH_ASM_H

#include "cpu.h"

/* clang-format off */
.macro exported name, alignment = 16
	.text
	.globl	\name
	.type	\name, %function
	.balign	\alignment
\name:
	.cfi_startproc
.endm

.macro internal name
	.hidden	\name
	exported \name
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

	.section .note.GNU-stack, "", %progbits
/* clang-format on */

#endif /* KOBJC_ARCH_ASM_H */
