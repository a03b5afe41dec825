// SPDX-License-Identifier: MIT
/*
 * As much of GNUstep Base as gnustep.m needs. It is compiled and linked as Base
 * is, so it has a private NSObject.
 */
#define KOBJC_BUILDING_BASE
#include <objc/hooks.h>

#include "check.h"

OBJC_ROOT_CLASS
@interface NSObject {
	Class isa;
}
@end

@interface NSConstantString : NSObject
@end

void GSRaiseEnumerationMutation(id collection)
{
	event("mutated");
}

/* What Base builds with libffi. */
static long sum(id self, SEL sel, long a, double b)
{
	event("%s", sel_getName(sel));
	return a + (long)b;
}

static struct large {
	long words[5];
} large(id self, SEL sel)
{
	return (struct large){ { 1, 2, 3, 4, 5 } };
}

static IMP make_invocation(id receiver, SEL sel)
{
	return sel == @selector(large) ? (IMP)large : (IMP)sum;
}

@implementation NSObject

+ (void)load
{
	__objc_msg_forward2 = make_invocation;
	objc_create_block_classes_as_subclasses_of(self);
}

+ (void)initialize
{
	if (self == [NSObject class])
		event("initialize");
}

+ (Class)class
{
	return self;
}

- (const char *)framework
{
	return "Base";
}

- (id)retain
{
	event("retain");
	return self;
}

@end

@implementation NSObject (Extras)
- (int)extra
{
	return 7;
}
@end

@implementation NSConstantString
- (int)length
{
	return 3;
}
@end
