// SPDX-License-Identifier: MIT
#include "shapes.h"

@implementation Square
@end
