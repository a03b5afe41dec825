// SPDX-License-Identifier: MIT
/* Two methods are exchanged, and nobody may see one moved without the other. */
#include "stress.h"

/* The more caches an exchange has to go through, the longer it is half done. */
#define SUBCLASSES 24

static SEL selectors[2];
static Method methods[2];
static id objects[SUBCLASSES];

static void set_up(void)
{
	Class parent = new_class([Root class]);

	selectors[0] = @selector(value);
	selectors[1] = @selector(other);
	for (int i = 0; i < 2; i++) {
		class_addMethod(parent, selectors[i], numbered_imp(i),
				LONG_METHOD);
		methods[i] = class_getInstanceMethod(parent, selectors[i]);
	}
	for (int i = 0; i < SUBCLASSES; i++)
		objects[i] = [new_class(parent) new];
}

static void change(long number)
{
	unsigned int first = below(2);

	/* An exchange by itself leaves no miss to race it. */
	if (!below(3))
		_objc_flush_caches(Nil);
	method_exchangeImplementations(methods[first], methods[!first]);
}

/* The library memoizes a Method's IMP. */
static long call_method(Method method)
{
	return ((long (*)(id, SEL))method_getImplementation(method))(nil, NULL);
}

/* Whether a selector has the method that it has once @exchanges are over. */
static bool has_moved(unsigned int which, long exchanges)
{
	long answer = below(8) ? send_somehow(objects[below(SUBCLASSES)],
					      selectors[which]) :
				 call_method(methods[which]);

	if (answer != 0 && answer != 1)
		fail(&exchange_race, "a send ran method %ld", answer);
	return answer == (which + exchanges) % 2;
}

static void observe(void)
{
	long start = exchange_race.epoch;
	bool first = has_moved(below(2), (start + 1) / 2);
	bool second = has_moved(below(2), (start + 1) / 2);

	if (exchange_race.epoch != start)
		return;
	if (start % 2 && first && !second)
		fail(&exchange_race, "a thread saw half an exchange");
	if (start % 2 == 0 && !(first && second))
		fail(&exchange_race, "an old method ran after the exchange");
}

struct race exchange_race = {
	.name = "exchange",
	.set_up = set_up,
	.change = change,
	.observe = observe,
	.max_rest = 1,
};
