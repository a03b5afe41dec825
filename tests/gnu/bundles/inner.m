// SPDX-License-Identifier: MIT
/* A bundle that needs only the root class. */

#include "host.h"

@interface Inner : Root
@end

@implementation Inner
ANNOUNCE_LOAD("Inner")
@end

/* The program has a class of this name. From clang, GCC's library aborts on it. */
#ifndef __clang__
@interface Guest : Root
@end

@implementation Guest

ANNOUNCE_LOAD("the second Guest")

- (const char *)greeting
{
	return "from the second Guest";
}

@end
#endif

@implementation Root (Inner)

ANNOUNCE_LOAD("Root(Inner)")

- (const char *)name
{
	return "from the inner bundle";
}

@end
