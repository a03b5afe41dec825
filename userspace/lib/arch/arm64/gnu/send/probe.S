/* SPDX-License-Identifier: MIT */
/*
 * What compiled code calls for each message. It searches the cache as
 * kobjc_cached_imp() does, and leaves a miss to C. The IMP's load is the one
 * acquire that it needs: see "Ordering" in Documentation/design.rst.
 */

#include "arch/asm.h"
#include "gnu/abi/offsets.h"

/* Loads the selector of the bucket at offset x12, and leaves x13 at its IMP. */
.macro try_bucket
	add	x13, x11, x12
	ldr	x14, [x13, TABLE_SELECTOR]
	add	x13, x13, TABLE_IMP
	cmp	x14, x10
.endm

/*
 * From the class in x9 and the selector in x1, returns a cached method or goes
 * to @slow.
 */
.macro probe slow
	ldr	x10, [x1]
	ldr	x9, [x9, CLASS_CACHE]
	and	w12, w10, (1 << KOBJC_MASK_BITS) - 1
	and	w12, w12, w9
	lsr	x11, x9, KOBJC_MASK_BITS
	try_bucket
	b.ne	2f
1:	ldar	x13, [x13]
	cmp	x13, KOBJC_FORWARD_MARKER
	b.ls	3f
	mov	x0, x13
	ret

	/* The search starts again, with the table's own mask. */
2:	ldr	w9, [x11, TABLE_MASK]
	mov	w12, w10
4:	and	w12, w12, w9
	try_bucket
	b.eq	1b
	add	w12, w12, BUCKET_SIZE
	cbnz	x14, 4b
3:	b	\slow
.endm

	exported objc_msg_lookup, 64
	cbz	x0, 3f
	ldr	x9, [x0]
	probe	kobjc_msg_lookup
	end	objc_msg_lookup

	exported objc_msg_lookup_super, 64
	ldr	x9, [x0, SUPER_SELF]
	cbz	x9, 3f
	ldr	x9, [x0, SUPER_CLASS]
	probe	kobjc_msg_lookup_super
	end	objc_msg_lookup_super
