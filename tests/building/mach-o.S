/* SPDX-License-Identifier: MIT */
/* Assembly as it is written for Mach-O: long send_from_assembly(id). */

.globl _send_from_assembly
.private_extern _send_from_assembly

.section __TEXT, __objc_methname, cstring_literals
Lname:
	.asciz "value"

.section __DATA, __objc_selrefs, literal_pointers, no_dead_strip
.p2align 3
Lselector:
	.quad Lname

.section __DATA, __objc_imageinfo, regular, no_dead_strip
	.long 0, 0x40

.section __DATA, __data
Lcalls:
	.quad 0

.section __TEXT, __text, regular, pure_instructions
_send_from_assembly:
	incq	Lcalls(%rip)
	movq	Lselector(%rip), %rsi
	jmp	_objc_msgSend

.subsections_via_symbols
