/* SPDX-License-Identifier: MIT */
/* The library's own copy of each form of send. */

#include "macros.h"

.macro plain_send name, x87_results
	exported \name, 64
	test	%rdi, %rdi
	jle	2f
	jump_to_cached %rdi, kobjc_miss_marker
2:	jnz	send_to_tagged
	return_zero \x87_results
	end	\name
.endm

	plain_send objc_msgSend, 0
	plain_send objc_msgSend_fpret, 1
	plain_send objc_msgSend_fp2ret, 2

	internal send_to_tagged
	find_tagged_class %rdi
	jump_to_cached %r10, kobjc_miss_marker
	end	send_to_tagged

/* Like class_of_receiver, these put the class to start at in r10. */
.macro class_in_super argument
	mov	SUPER_CLASS(\argument), %r10
.endm

.macro superclass_in_super argument
	class_in_super \argument
	mov	CLASS_SUPERCLASS(%r10), %r10
.endm

.macro take_receiver argument, class
	.ifnc	\class, class_of_receiver
	mov	SUPER_RECEIVER(\argument), \argument
	.endif
.endm

.macro checked_send class, argument, selector, selector32, stret
	\class	\argument
	.if	\stret
	load_cached \selector, \selector32, 3f, 2f
	.else
	load_cached \selector, \selector32, 3f
	.endif
	take_receiver \argument, \class
	jmp	*%r11
	load_cached_further \selector, 3f
	.if	\stret
2:	take_receiver \argument, \class
	jmp	_objc_msgForward_stret
	.endif
3:	\class	\argument
	take_receiver \argument, \class
	lea	kobjc_miss(%rip), %r11
	.if	\stret
	jmp	kobjc_trampoline_stret
	.else
	jmp	kobjc_trampoline
	.endif
.endm

	exported objc_msgSend_stret, 64
	test	%rsi, %rsi
	jz	4f
	checked_send class_of_receiver, %rsi, %rdx, %edx, 1
4:	mov	%rdi, %rax
	ret
	end	objc_msgSend_stret

.macro super_send name, class
	exported \name, 64
	checked_send \class, %rdi, %rsi, %esi, 0
	end	\name

	exported \name\()_stret, 64
	checked_send \class, %rsi, %rdx, %edx, 1
	end	\name\()_stret
.endm

	super_send objc_msgSendSuper, class_in_super
	super_send objc_msgSendSuper2, superclass_in_super

/* How an image's own copies reach these: see start/send.S. */
	.irp	name, objc_msgSend, objc_msgSend_stret, objc_msgSendSuper2
	.globl	_\name\()_shared
	.set	_\name\()_shared, \name
	.endr
