// SPDX-License-Identifier: MIT
/* Exceptions of both languages, through Foundation's frames. */
#include <stdexcept>
#include <string>
#include <vector>

#include "foundation.h"

struct Witness {
	~Witness()
	{
		event("destroyed");
	}
};

@interface Holder : NSObject {
      @public
	std::vector<Node *> nodes;
}
@end

@implementation Holder

- (void)fail
{
	[NSException raise:@"Mine" format:@"reason"];
}

@end

TEST(foundation_throws_through_cxx)
{
	CHECK_TEXT(raised_by(^{
			   Witness witness;

			   (void)@[@1][5];
		   }),
		   "NSRangeException");
	CHECK_EVENTS("destroyed");
	try {
		[[Holder new] fail];
	} catch (NSException *exception) {
		event("%s", exception.reason.UTF8String);
	}
	CHECK_EVENTS("reason");
}

TEST(cxx_throws_through_foundation)
{
	try {
		[@[@1] enumerateObjectsUsingBlock:^(id, NSUInteger, BOOL *) {
			throw std::runtime_error("thrown");
		}];
	} catch (const std::exception &error) {
		event("%s", error.what());
	}
	CHECK_EVENTS("thrown");
}

TEST(foundation_catches_and_raises_again)
{
	NSInvocationOperation *operation = [[NSInvocationOperation alloc]
		initWithTarget:[Holder new]
		      selector:@selector(fail)
			object:nil];

	[operation start];
	CHECK_TEXT(raised_by(^{
			   [operation result];
		   }),
		   "Mine");
}

TEST(cxx_ivars_are_destroyed)
{
	@autoreleasepool {
		Holder *holder = [Holder new];

		holder->nodes.push_back([Node named:@"held"]);
	}
	CHECK_EVENTS("held");
}

static void leave_uncaught(void)
{
	[[Holder new] fail];
}

TEST(an_uncaught_exception_is_reported)
{
	struct child child = run_child(leave_uncaught);

	CHECK(child.status != 0);
	CHECK_CONTAINS(child.errors, "Uncaught exception Mine, reason: reason");
}
