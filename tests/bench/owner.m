// SPDX-License-Identifier: MIT
/* Frees owners of many associations, each with a weak reference to one object. */
#include "sample.h"

#include <objc/NSObject.h>
#include <objc/objc-arc.h>

static long deallocations;

@interface Holder : NSObject {
	id weak;
}
@end

@implementation Holder
- (instancetype)initWithTarget:(id)target
{
	self = [super init];
	objc_initWeak(&weak, target);
	return self;
}

- (void)dealloc
{
	deallocations++;
	objc_destroyWeak(&weak);
	[super dealloc];
}
@end

/* Prints the time for each association. */
static void time_freeing(const char *figure, long count)
{
	id owner = [NSObject new], target = [NSObject new];
	double start;

	for (long i = 0; i < count; i++) {
		id holder = [[Holder alloc] initWithTarget:target];

		objc_setAssociatedObject(owner, holder, holder,
					 OBJC_ASSOCIATION_RETAIN);
		[holder release];
	}
	deallocations = 0;
	start = nanoseconds();
	[owner release];
	printf("%s %f\n", figure, (nanoseconds() - start) / (double)count);
	REQUIRE(deallocations == count);
}

int main(void)
{
	time_freeing("small", 12000);
	time_freeing("large", 384000);
	return 0;
}
