// SPDX-License-Identifier: MIT
/* A library that has no code to run when it is loaded, unless it is EAGER. */
#include <objc/NSObject.h>

@interface Idle : NSObject
@end
@implementation Idle
#ifdef EAGER
+ (void)load
{
}
#endif

+ (int)answer
{
	return 42;
}
@end

int ask_idle(void)
{
	return [Idle answer];
}
