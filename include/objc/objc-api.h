/* SPDX-License-Identifier: MIT */
/* Linkage and attribute macros that the other <objc/...> headers use. */
#ifndef _OBJC_OBJC_API_H_
#define _OBJC_OBJC_API_H_

#define OBJC_API_VERSION 2
#define OBJC_NO_GC 1

/*
 * Define this as 1 to declare IMP and objc_msgSend() as variadic functions.
 * By default they must be cast to the method's own type before a call.
 */
#ifndef OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_OLD_DISPATCH_PROTOTYPES 0
#endif

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif

#define OBJC_VISIBLE __attribute__((__visibility__("default")))
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#define OBJC_IMPORT extern
#define OBJC_INLINE __inline
#define OBJC_NORETURN __attribute__((__noreturn__))
#define OBJC_COLD __attribute__((__cold__))
#define OBJC_DEPRECATED(why) __attribute__((__deprecated__(why)))
#define OBJC_UNAVAILABLE(why) __attribute__((__unavailable__(why)))

#if defined(__clang__) && defined(__OBJC__)
#define OBJC_ROOT_CLASS __attribute__((__objc_root_class__))
#define OBJC_RETURNS_RETAINED __attribute__((__ns_returns_retained__))
#define OBJC_DESIGNATED_INITIALIZER \
	__attribute__((__objc_designated_initializer__))
#else
#define OBJC_ROOT_CLASS
#define OBJC_RETURNS_RETAINED
#define OBJC_DESIGNATED_INITIALIZER
#endif

#ifdef __clang__
#define OBJC_NOESCAPE __attribute__((__noescape__))
#if __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE OBJC_UNAVAILABLE("ARC manages this object's life")
#endif
#else
#define OBJC_NOESCAPE
#endif

/* Without ARC the ownership qualifiers mean nothing, but may be written. */
#ifndef OBJC_ARC_UNAVAILABLE
#define OBJC_ARC_UNAVAILABLE
#ifndef __strong
#define __strong
#endif
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#ifndef __autoreleasing
#define __autoreleasing
#endif
#endif

/*
 * Only their bounds refer to clang's lists, and GNU ld's -z start-stop-gc then
 * drops them. The flag that undoes it is an error to gold, so each object file
 * gets a section that the linker must retain, and that refers to them.
 */
#if defined(__OBJC__) && defined(__clang__) && defined(__ELF__)
#define _OBJC_KEEP(list, flags)                                      \
	__asm__(".pushsection " #list ", \"" flags "\", %progbits\n" \
		"1: .section .rodata.objc_keep, \"aR\", %progbits\n" \
		".reloc ., BFD_RELOC_NONE, 1b\n"                     \
		".byte 0\n.popsection")
_OBJC_KEEP(objc_classlist, "aw");
_OBJC_KEEP(objc_nlclslist, "aw");
_OBJC_KEEP(objc_catlist, "aw");
_OBJC_KEEP(objc_nlcatlist, "aw");
_OBJC_KEEP(objc_imageinfo, "a");
#undef _OBJC_KEEP
#endif

#endif /* _OBJC_OBJC_API_H_ */
