// SPDX-License-Identifier: MIT
/* A bundle that overrides cached methods. */

#include <objc/NXConstStr.h>

#include "host.h"

@implementation Plugin

ANNOUNCE_LOAD("Plugin")

- (const char *)name
{
	return "Plugin";
}

@end

@interface Host (Outer) <Shared>
@end

@implementation Host (Outer)

+ (void)load
{
	puts([@"+load Host(Outer)" cString]);
	show_text([[self new] greeting]);
}

- (const char *)greeting
{
	return "from the bundle";
}

@end

@implementation Root (Outer)

- (void)novelty
{
}

@end
