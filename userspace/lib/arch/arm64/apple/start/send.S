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
9:	adrp	x16, :got:_\name\()_shared
	ldr	x16, [x16, :got_lo12:_\name\()_shared]
	br	x16
	end	\name
.endm

	local_send objc_msgSend
	cmp	x0, 0
	b.le	2f
	ldr	x9, [x0]
	jump_to_cached 9f
2:	b.ne	9f
	clear_result
	ret
	end_local_send objc_msgSend

	local_send objc_msgSendSuper2
	ldr	x9, [x0, SUPER_CLASS]
	ldr	x9, [x9, CLASS_SUPERCLASS]
	jump_to_cached_super 9f
	end_local_send objc_msgSendSuper2
