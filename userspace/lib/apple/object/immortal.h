/* SPDX-License-Identifier: MIT */
/* Objects that are not counted, and classes that the compiler names itself. */
#ifndef KOBJC_APPLE_OBJECT_IMMORTAL_H
#define KOBJC_APPLE_OBJECT_IMMORTAL_H

/* clang-format off */

/* The counting methods of such an object. @sign is + or -. */
#define KOBJC_IMMORTAL(sign)						\
	sign (id)retain { return self; }				\
	sign (oneway void)release {}					\
	sign (id)autorelease { return self; }				\
	sign (NSUInteger)retainCount { return NSUIntegerMax; }		\
	sign (BOOL)allowsWeakReference { return YES; }			\
	sign (BOOL)retainWeakReference { return YES; }			\
	sign (BOOL)_isDeallocating { return NO; }			\
	sign (BOOL)_tryRetain { return YES; }

/* clang-format on */

/*
 * Exports @symbol as a second name for @cls. A framework that defines @symbol
 * takes over that name alone, and leaves the class whole. The alias is weak so
 * that a linker which copies it into an executable moves both names.
 */
#define KOBJC_CLASS_ALIAS(symbol, cls) \
	__asm__(".weak " symbol "\n.set " symbol ", OBJC_CLASS_$_" #cls)

#endif /* KOBJC_APPLE_OBJECT_IMMORTAL_H */
