/* SPDX-License-Identifier: MIT */
/* A root class for whichever runtime the program is built for. */
#ifndef DEBUG_ROOT_H
#define DEBUG_ROOT_H

#if defined(GNUSTEP)
#include <Foundation/Foundation.h>
#define Root NSObject
#elif __has_include(<objc/NSObject.h>)
#include <objc/NSObject.h>
#define Root NSObject
#else
#include <objc/runtime.h>

__attribute__((objc_root_class))
@interface Root {
	Class isa;
}
@end

@implementation Root
+ (id)alloc
{
	return class_createInstance(self, 0);
}

+ (Class)class
{
	return self;
}

- (id)init
{
	return self;
}

- (void)release
{
	object_dispose(self);
}
@end
#endif

#endif /* DEBUG_ROOT_H */
