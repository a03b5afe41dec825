/* SPDX-License-Identifier: MIT */
/* Calling a Method with whatever arguments the caller has passed. */

#include "arch/asm.h"

.macro invoke name, trampoline
	exported \name
	lea	kobjc_invoke(%rip), %r11
	jmp	\trampoline
	end	\name
.endm

	invoke	method_invoke, kobjc_trampoline
	invoke	method_invoke_stret, kobjc_trampoline_stret
