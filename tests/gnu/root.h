/* SPDX-License-Identifier: MIT */
/* A root class. root.m defines it, and every program links that. */
#ifndef TESTS_GNU_ROOT_H
#define TESTS_GNU_ROOT_H

#include <objc/message.h>
#include <objc/runtime.h>

#include "transcript.h"

#define CLASS(name) objc_getClass(#name)
#define META(name) objc_getMetaClass(#name)
#define AS_IMP(function) ((IMP)(void *)(function))

/*
 * GCC's library misreads a metaclass from clang: it finds no superclass, and
 * sends miss the methods that are added to it.
 */
#ifdef __clang__
#define CAN_COMPARE_METACLASSES 0
#else
#define CAN_COMPARE_METACLASSES 1
#endif

/* The formatter would take these for one statement. */
/* clang-format off */
#define EMPTY_CLASS(name, superclass) \
	@interface name : superclass @end @implementation name @end \
	struct needs_a_semicolon

__attribute__((objc_root_class))
@interface Root {
	Class isa;
}
+ (id)new;
- (const char *)name;
@end
/* clang-format on */

/* Sends a message that takes nothing and returns a string. */
static inline const char *ask(id receiver, SEL sel)
{
	return ((const char *(*)(id, SEL))(
		void *)objc_msg_lookup(receiver, sel))(receiver, sel);
}

#endif /* TESTS_GNU_ROOT_H */
