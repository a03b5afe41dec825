// SPDX-License-Identifier: MIT
/* What ivars.sh looks at in gdb. A comment in capitals names a line for it. */
#include <stdio.h>

#include "ledger.h"

#ifdef __cplusplus
#include <exception>
#include <utility>

struct empty {
};
struct entry : empty {
	Class cls;
	long count;
};
#endif

@interface Account : Ledger {
      @public
	int sign : 3;
	int : 2;
	int number : 27;
	long _balance;
	double rate;
}
@end

@implementation Account
static void add_to(long *total, long amount)
{
	*total += amount;
} /* ADDED */

- (double)deposit:(long)amount
{
	sign = -2;
	number = 123456;
	rate = 1.5;
	add_to(&_balance, amount); /* DEPOSIT */
	return rate * (double)amount;
}
@end

int main(void)
{
	Account *first = [Account new], *second = [Account new], *none = nil;
#ifdef __cplusplus
	entry derived{ {}, [Account class], 42 };
	std::pair<Class, long> pair{ [Account class], 43 };
#endif

	for (int i = 0; i < 5; i++) {
		[first deposit:100];
		[second deposit:1];
	}
	[none deposit:0]; /* DONE */
	printf("%ld %d %d\n", first->_balance, first->number, first->sign);
#ifdef __cplusplus
	return std::uncaught_exceptions() || derived.count == pair.second;
#endif
}
