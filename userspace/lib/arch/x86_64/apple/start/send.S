/* SPDX-License-Identifier: MIT */
/*
 * The common forms of send, which -lkobjc puts in each image that uses one. A
 * branch between an executable and a shared library can cost as much as the
 * rest of a send, and calling the library's copy would make two.
 *
 * Programs carry this code, so it uses only what Documentation/inline.rst
 * promises, and leaves all else to the library.
 */

#include "../send/macros.h"

.macro end_local_send name
9:	jmp	*_\name\()_shared@GOTPCREL(%rip)
	end	\name
.endm

	local_send objc_msgSend
	test	%rdi, %rdi
	jle	2f
	jump_to_cached %rdi, 9f
2:	js	3f
	return_zero
	.balign	64
3:	find_tagged_class %rdi
	jump_to_cached %r10, 9f
	end_local_send objc_msgSend

	local_send objc_msgSend_stret
	test	%rsi, %rsi
	jle	9f
	mov	(%rsi), %r10
	load_cached %rdx, %edx, 9f, 9f
	jmp	*%r11
	load_cached_further %rdx, 9f
	end_local_send objc_msgSend_stret

	local_send objc_msgSendSuper2
	mov	SUPER_CLASS(%rdi), %r10
	mov	CLASS_SUPERCLASS(%r10), %r10
	load_cached %rsi, %esi, 9f
	mov	SUPER_RECEIVER(%rdi), %rdi
	jmp	*%r11
	load_cached_further %rsi, 9f
	end_local_send objc_msgSendSuper2
