// SPDX-License-Identifier: MIT
/* ARC code that LLVM cannot compile without its pass objc-arc-contract. */
#include <objc/NSObject.h>
#include <stdio.h>

@interface Counted : NSObject
@end

@implementation Counted
+ (id)make
{
	return [self new];
}

- (void)say:(const char *)word
{
	printf("%s ", word);
}

- (void)dealloc
{
	[self say:"freed"];
}
@end

int main(void)
{
	@autoreleasepool {
		[[Counted make] say:"made"];
	}
	puts("end");
}
