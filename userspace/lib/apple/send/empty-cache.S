/* SPDX-License-Identifier: MIT */
/* The table that the compiler gives each class. */

#include "apple/abi/offsets.h"
#include "arch/asm.h"

/* A null selector matches an empty bucket, so that too leads to a lookup. */
	.section .data.rel.ro, "aw", %progbits
	.globl	_objc_empty_cache
	.type	_objc_empty_cache, %object
	.balign	BUCKET_SIZE
_objc_empty_cache:
	.zero	TABLE_IMP
	.quad	kobjc_miss_marker
	.size	_objc_empty_cache, . - _objc_empty_cache
