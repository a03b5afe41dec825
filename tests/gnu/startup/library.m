// SPDX-License-Identifier: MIT
/*
 * Libraries for startup.sh. Each NAME defines a class, whose +load says whether
 * the class OTHER is there.
 */

#include <objc/runtime.h>
#include <stdio.h>

#define TEXT(word) #word
#define TEXT_OF(macro) TEXT(macro)

@protocol Numbered
+ (int)number;
@end

__attribute__((objc_root_class))
@interface NAME<Numbered> {
	Class isa;
}
@end

@implementation NAME

+ (void)load
{
	printf("+load %s, after %s: %d\n", TEXT_OF(NAME), TEXT_OF(OTHER),
	       !!objc_lookUpClass(TEXT_OF(OTHER)));
}

+ (int)number
{
	return 7;
}

@end
