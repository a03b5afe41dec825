// SPDX-License-Identifier: MIT
#include "shapes.h"

@implementation Square (Extras)
- (long)area
{
	return self.side * self.side;
}
@end
