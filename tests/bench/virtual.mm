// SPDX-License-Identifier: MIT
/* The pattern as virtual calls, with as much in sight as guesses.m has. */
extern "C" {
#include "guesses.h"
}

/* clang-format off */
#define FUNCTION(receiver, name, i) \
	virtual long name(long sum) { return sum + (i) + 1; }
#define CALL_VIRTUAL(receiver, name, i) sum = receivers[receiver]->name(sum);

struct Base {
	ROUND(FUNCTION)
};
/* clang-format on */

struct Derived : Base {
};

static Derived derived;
Base *cxx_objects[] = { &derived };

PATTERN(call_each, cxx_objects, CALL_VIRTUAL, ROUND_SUM)

void call_virtual(long count, long calls)
{
	call_each(count, calls);
}
