// SPDX-License-Identifier: MIT
/* Sends a message to an array that has been freed, and is stopped in gdb before. */
#import <Foundation/Foundation.h>

static void look_at(NSArray *list, NSNumber *number)
{
}

int main(void)
{
	__unsafe_unretained NSArray *dangling;

	@autoreleasepool {
		NSArray *list = [NSMutableArray arrayWithObjects:@"a", @2, nil];

		look_at(list, @2);
		dangling = list;
	}
	return (int)dangling.count;
}
