// SPDX-License-Identifier: MIT
#import <Foundation/Foundation.h>

#include "shapes.h"

int main(void)
{
	@autoreleasepool {
		NSString *name = @(name_of([NSObject new]));

		puts([[name uppercaseString] UTF8String]);
	}
}
