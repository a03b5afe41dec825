// SPDX-License-Identifier: MIT
#include "ledger.h"

@implementation Ledger {
	long secret;
}

- (id)init
{
	pages = 11;
	secret = 22;
	_entries = 33;
	return self;
}

- (void)refuse
{
	@throw [NSObject class];
}
@end
