// SPDX-License-Identifier: MIT
/* The smallest example. Documentation/contributing.rst follows its first send. */

#include <objc/NSObject.h>
#include <objc/runtime.h>
#include <stdio.h>

@interface Greeter : NSObject
@end

@implementation Greeter
- (void)greet:(const char *)name
{
	printf("Hello, %s, from a %s.\n", name, object_getClassName(self));
}
@end

int main(void)
{
	[[Greeter new] greet:"world"];
}
