// SPDX-License-Identifier: MIT
/* A plug-in for teardown.m. */
#include <objc/NSObject.h>

@interface Tenant : NSObject
@end

@implementation Tenant
@end

@interface Lodger : Tenant
@end

@implementation Lodger
@end
