/* SPDX-License-Identifier: MIT */
/*
 * Lets assembly that was written for Apple's runtime on Mach-O be assembled for
 * ELF. Give it to the compiler with -include.
 *
 * Mach-O puts an underscore before each name from C. This takes it off the
 * runtime's functions that such code commonly calls; -D_name=name does the same
 * for any other.
 */
#ifndef _MACH_O_ASM_H_
#define _MACH_O_ASM_H_
#ifdef __ASSEMBLER__

/* clang-format off */
	.pushsection .note.GNU-stack, "", %progbits
	.popsection

.macro .private_extern name
	.globl	\name
	.hidden	\name
.endm

.macro .subsections_via_symbols
.endm

/* The runtime finds these by their bounds, so they keep their names. */
.macro .mach_o_runtime_section given, name, flags
	.ifc	\given, __\name
	.section \name, "\flags", %progbits
	.endif
.endm

.macro .mach_o_section segment, name, attributes:vararg
	.ifc	\segment, __TEXT
	.ifc	\name, __text
	.text
	.else
	.section .rodata
	.endif
	.exitm
	.endif

	.ifnc	\segment, __DATA
	.ifnc	\segment, __DATA_CONST
	.error	"mach-o-asm.h knows the segments __TEXT, __DATA and __DATA_CONST"
	.endif
	.endif

	.data
	.irp	list, classlist, nlclslist, catlist, nlcatlist, protolist
	.mach_o_runtime_section \name, objc_\list, "aw"
	.endr
	.irp	list, selrefs, classrefs, superrefs, protorefs
	.mach_o_runtime_section \name, objc_\list, "aw"
	.endr
	.mach_o_runtime_section \name, objc_imageinfo, "a"
.endm
/* clang-format on */

/* Turns .section into the macro above. */
#define section mach_o_section

#define __objc_msgForward _objc_msgForward
#define __objc_msgForward_stret _objc_msgForward_stret
#define _class_getMethodImplementation class_getMethodImplementation
#define _class_getMethodImplementation_stret class_getMethodImplementation_stret
#define _class_respondsToSelector class_respondsToSelector
#define _objc_getClass objc_getClass
#define _objc_msgSend objc_msgSend
#define _objc_msgSend_fp2ret objc_msgSend_fp2ret
#define _objc_msgSend_fpret objc_msgSend_fpret
#define _objc_msgSend_stret objc_msgSend_stret
#define _objc_msgSendSuper objc_msgSendSuper
#define _objc_msgSendSuper_stret objc_msgSendSuper_stret
#define _objc_msgSendSuper2 objc_msgSendSuper2
#define _objc_msgSendSuper2_stret objc_msgSendSuper2_stret
#define _objc_release objc_release
#define _objc_retain objc_retain
#define _object_getClass object_getClass
#define _sel_registerName sel_registerName

#endif /* __ASSEMBLER__ */
#endif /* _MACH_O_ASM_H_ */
