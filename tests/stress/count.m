// SPDX-License-Identifier: MIT
/*
 * -retain changes between NSObject's own, which ARC does not send, and an
 * override. Meanwhile threads count their own objects and a shared one.
 */
#include <objc/NSObject.h>
#include <objc/objc-arc.h>

#include "stress.h"

static Class parent, child;
static IMP plain_retain;
static id shared;
static __thread long overridden;

static id noted_retain(id self, SEL sel)
{
	overridden = 1;
	return _objc_rootRetain(self);
}

static void set_up(void)
{
	parent = new_class([NSObject class]);
	child = new_class(parent);
	plain_retain = class_getMethodImplementation(parent, @selector(retain));
	shared = [child new];
}

/* After an odd number of changes, the override is in place. */
static void change(long number)
{
	if (!below(4))
		_objc_flush_caches(parent);
	class_replaceMethod(parent, @selector(retain),
			    number % 2 ? (IMP)noted_retain : plain_retain,
			    "@16@0:8");
}

static void observe(void)
{
	id obj = below(2) ? objc_retain(shared) : [child new];
	long earliest = count_race.epoch / 2;

	overridden = 0;
	objc_retain(obj);
	if (earliest == (count_race.epoch + 1) / 2 &&
	    overridden != earliest % 2)
		fail(&count_race,
		     "after %ld changes, the override ran %ld times", earliest,
		     overridden);
	objc_release(obj);
	if ([obj retainCount] < (obj == shared ? 2 : 1))
		fail(&count_race, "a reference has been lost");
	objc_release(obj);
}

struct race count_race = {
	.name = "count",
	.set_up = set_up,
	.change = change,
	.observe = observe,
	.max_rest = 1,
};
