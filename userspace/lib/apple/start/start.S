/* SPDX-License-Identifier: MIT */
/*
 * The start object, which -lkobjc adds to each executable and shared library.
 * It is all one COMDAT group, so that linking it twice does no harm.
 */

#include "apple/abi/image-format.h"
#include "arch/asm.h"

#ifdef KOBJC_PLUGIN
#define FLAGS KOBJC_IMAGE_PLUGIN
#else
#define FLAGS 0
#endif

/*
 * Hidden, or an image without the section would be given another's bounds. GNU
 * ld exports them even so, and then refuses to link an image that lacks a
 * section against two libraries that have it. So each gets an empty one.
 */
.macro bounds section, flags=awR
	.pushsection \section, "\flags", @progbits
	.popsection
	.weak	__start_\section, __stop_\section
	.hidden	__start_\section, __stop_\section
	.quad	__start_\section, __stop_\section
.endm

	.section .data.kobjc_image, "awG", @progbits, kobjc_start, comdat
	.balign	8
kobjc_image:
	.long	FLAGS
	.long	0
	bounds	objc_classlist
	bounds	objc_nlclslist
	bounds	objc_catlist
	bounds	objc_nlcatlist
	bounds	objc_protolist
	bounds	objc_protorefs
	bounds	objc_selrefs
	bounds	objc_classrefs
	bounds	objc_superrefs
	bounds	objc_imageinfo, aR
	.type	kobjc_image, @object
	.size	kobjc_image, . - kobjc_image

	.section .note.kobjc, "aG", @note, kobjc_start, comdat
	.balign	4
	.long	2f - 1f
	.long	4
	.long	KOBJC_NOTE_IMAGE_V1
1:	.asciz	KOBJC_NOTE_NAME
2:	.balign	4
	.long	kobjc_image - .

/*
 * Priority 2 runs before the program's constructors and after its destructors,
 * and leaves 1 to the sanitizers.
 */
.macro call_from array, name, function
	.section .text.\name, "axG", @progbits, kobjc_start, comdat
	.balign	32
\name:
	.cfi_startproc
	branch_target
	jump_with_address \function, kobjc_image
	.cfi_endproc
	.type	\name, @function
	.size	\name, . - \name

	.section .\array\().00002, "awG", @\array, kobjc_start, comdat
	.balign	8
	.quad	\name
.endm

	call_from init_array, kobjc_constructor, kobjc_image_start
#ifdef KOBJC_PLUGIN
	call_from fini_array, kobjc_destructor, kobjc_image_stop
#endif

/*
 * Only lld reads this section (SHT_LLVM_DEPENDENT_LIBRARIES), and lld 14 only
 * if it is not marked for exclusion.
 */
	.section .deplibs, "MS", @0x6fff4c04, 1
	.asciz	"kobjc/keep-sections.lld"
