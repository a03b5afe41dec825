// SPDX-License-Identifier: MIT
/* The classes of the objects that the compiler lays out: protocols, strings. */
#include <objc/Protocol.h>
#include <objc/runtime.h>

#include "immortal.h"

@implementation Protocol

KOBJC_IMMORTAL(-)

/* Every image has its own copy of a protocol. */
- (BOOL)isEqual:(id)object
{
	return object_getClass(object) == object_getClass(self) &&
	       protocol_isEqual(self, object);
}

- (NSUInteger)hash
{
	return (NSUInteger)objc_getProtocol(protocol_getName(self));
}

@end

/*
 * Stands in until a program supplies its string class, so that literals link
 * and can be stored. Its name is what a message to one is reported with.
 */
OBJC_VISIBLE
@interface __NSStringClassNotSupplied : NSObject
@end

@implementation __NSStringClassNotSupplied

KOBJC_IMMORTAL(-)

- (id)copyWithZone:(struct _NSZone *)zone
{
	return self;
}

@end

KOBJC_CLASS_ALIAS("OBJC_CLASS_$_NSConstantString", __NSStringClassNotSupplied);
KOBJC_CLASS_ALIAS("__CFConstantStringClassReference",
		  __NSStringClassNotSupplied);
