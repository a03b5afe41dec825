// SPDX-License-Identifier: MIT
/* A bundle that opens another in its +load. */

#include <dlfcn.h>

#include "host.h"

@implementation Host (Nesting)

+ (void)load
{
	puts("+load Host(Nesting)");
	show(!dlopen("libinner.so", RTLD_NOW));
	show_text([[CLASS(Inner) new] name]);
}

@end
