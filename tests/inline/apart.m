// SPDX-License-Identifier: MIT
/* Methods that the sends in linked.m can see only when the two are linked. */
#include "guessed.h"

@implementation Counter
- (long)count
{
	note_body();
	return 1;
}
@end
