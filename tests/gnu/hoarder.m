// SPDX-License-Identifier: MIT
/* Makes and drops many of GNUstep's objects, and prints GNUstep's own counts. */
#import <Foundation/Foundation.h>
#include <unistd.h>

@interface Note : NSObject
@end

@implementation Note
@end

int main(int argc, char **argv)
{
	NSAutoreleasePool *pool;
	NSMutableArray *kept;
	const Class *cls;

	/* With an argument, it has only what GNUstep makes before it counts. */
	GSDebugAllocationActive(YES);
	if (argc > 1)
		_exit(0);
	pool = [NSAutoreleasePool new];
	kept = [NSMutableArray new];
	for (int i = 0; i < 3000; i++) {
		NSArray *row = [NSArray
			arrayWithObjects:[Note class], [[Note new] autorelease],
					 [NSString
						 stringWithFormat:@"%*d", i, i],
					 [NSNumber numberWithDouble:i + 0.5],
					 [NSDate date], nil];

		if (i % 3 == 0)
			[kept addObject:[[row mutableCopy] autorelease]];
	}
	[pool release];

	for (cls = GSDebugAllocationClassList(); *cls; cls++)
		printf("%s %d\n", class_getName(*cls),
		       GSDebugAllocationCount(*cls));
	fflush(stdout);
	/* exit() would have GNUstep change the counts. */
	_exit(0);
}
