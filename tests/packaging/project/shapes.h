/* SPDX-License-Identifier: MIT */
/* A project with C for gcc, and a library that has only a category. */
#include <objc/NSObject.h>

const char *name_of(id object);

@interface Square : NSObject
@property long side;
@end

@interface Square (Extras)
- (long)area;
@end
