/* SPDX-License-Identifier: MIT */
/* Calling a Method with whatever arguments the caller has passed. */

#include "../send/macros.h"

	exported method_invoke
	trampoline_to kobjc_invoke
	end	method_invoke
