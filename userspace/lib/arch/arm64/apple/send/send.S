/* SPDX-License-Identifier: MIT */
/* The library's own copy of each form of send. */

#include "macros.h"

	exported objc_msgSend, 64
	cbz	x0, 2f
	class_of_receiver
	jump_to_cached 1f
1:	b	kobjc_miss_marker
2:	clear_result
	ret
	end	objc_msgSend

.macro super_send name, skips_class
	exported \name, 64
	ldr	x9, [x0, SUPER_CLASS]
	.if	\skips_class
	ldr	x9, [x9, CLASS_SUPERCLASS]
	.endif
	jump_to_cached_super 1f
1:	ldr	x0, [x0, SUPER_RECEIVER]
	trampoline_to kobjc_miss
	end	\name
.endm

	super_send objc_msgSendSuper, 0
	super_send objc_msgSendSuper2, 1

/* How an image's own copies reach these: see start/send.S. */
	.irp	name, objc_msgSend, objc_msgSendSuper2
	.globl	_\name\()_shared
	.set	_\name\()_shared, \name
	.endr
