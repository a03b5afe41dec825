// SPDX-License-Identifier: MIT
/* Linked ahead of outer.m, which defines the class that all this needs. */

#include "host.h"

@interface Early : Plugin
@end

@implementation Early
ANNOUNCE_LOAD("Early")
@end

@implementation Plugin (Early)

ANNOUNCE_LOAD("Plugin(Early)")

- (const char *)name
{
	return "from a category that came before its class";
}

@end
