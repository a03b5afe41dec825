// SPDX-License-Identifier: MIT
/* What headers.sh compiles with modules, and with warnings that it expects. */
#if __has_feature(modules)
@import ObjectiveC;
@import ObjectiveC.runtime;
#else
#include <objc/NSObject.h>
#include <objc/objc-class.h>
#endif

@interface Named : NSObject
- (instancetype)initWithName:(const char *)name NS_DESIGNATED_INITIALIZER;
@end

@implementation Named
- (instancetype)initWithName:(const char *)name
{
	free(class_copyIvarList(objc_getClass(name), NULL));
	return [super init];
}

#ifndef FORGETS_INIT
- (instancetype)init
{
	return [self initWithName:""];
}
#endif
@end
