// SPDX-License-Identifier: MIT
/* A plug-in with a subclass, and with a category that hides a guessed method. */
#include "guessed.h"

@interface Visitor : Counter
@end

@implementation Visitor
- (long)own
{
	return 5;
}
@end

@interface Hidden : NSObject
@end

@implementation Hidden (Visitor)
- (long)secret
{
	return 2;
}
@end

long send_own(Visitor *visitor)
{
	return [visitor own];
}
