// SPDX-License-Identifier: MIT
#include "root.h"

@implementation Root

+ (id)new
{
	return class_createInstance(self, 0);
}

- (const char *)name
{
	return "Root";
}

@end
