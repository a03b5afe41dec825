// SPDX-License-Identifier: MIT
/* Objective-C as it is written on a Mac: ARC, blocks, literals and GCD. */
#import <Foundation/Foundation.h>

int main(void)
{
	@autoreleasepool {
		NSArray<NSString *> *words = @[@"Hello", @"from", @"Linux"];
		dispatch_queue_t queue = dispatch_queue_create("words", NULL);

		dispatch_sync(queue, ^{
			puts([words componentsJoinedByString:@" "].UTF8String);
		});
	}
	return 0;
}
