// SPDX-License-Identifier: MIT
/* A category that nothing refers to, in a file without kobjc's headers. */
#include <stdio.h>

#define TEXT(name) #name
#define TEXT_OF(name) TEXT(name)

__attribute__((objc_root_class))
@interface NSObject
@end

@interface NSObject (NAME)
@end

@implementation NSObject (NAME)
+ (void)load
{
	puts(TEXT_OF(NAME));
}
@end
