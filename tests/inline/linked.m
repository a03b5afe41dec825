// SPDX-License-Identifier: MIT
/* Sends under link-time optimization, with the plugin in the linker or not. */
#include "check.h"
#include "guessed.h"
#include "place.h"

#ifndef LINKER_HAS_PLUGIN
#define LINKER_HAS_PLUGIN 1
#endif

@interface Heir : Counter
@end

@implementation Heir
- (long)countOfSuper
{
	return [super count] + 10;
}
@end

NOINLINE long send_count(id object)
{
	return [object count];
}

static long nine(id self, SEL selector)
{
	return 9;
}

TEST(a_method_of_another_file_is_inlined_until_it_is_replaced)
{
	Heir *heir = [Heir new];
	void *in_method;

	CHECK_EQ([heir countOfSuper], 11);
	in_method = body_address;
	for (int i = 0; i < WARM; i++)
		CHECK_EQ([heir countOfSuper], 11);
	CHECK_EQ(body_address != in_method, LINKER_HAS_PLUGIN);
	for (int i = 0; i < WARM; i++)
		CHECK_EQ(send_count(heir), 1);
	CHECK_STR(ran_in(), LINKER_HAS_PLUGIN ? "send_count" : "");

	class_replaceMethod([Counter class], @selector(count),
			    (IMP)(void *)nine, "q@:");
	CHECK_EQ(send_count(heir), 9);
	CHECK_EQ([heir countOfSuper], 19);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
