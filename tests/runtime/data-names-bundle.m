// SPDX-License-Identifier: MIT
/* A bundle that names a selector which data-names.m has made before. */

#include <objc/runtime.h>

SEL selector_of_bundle(void)
{
	return @selector(namedInTheBundle);
}
