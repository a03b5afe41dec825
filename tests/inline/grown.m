// SPDX-License-Identifier: MIT
#include "guessed.h"

@implementation Grown {
	long hidden[4];
}
@end
