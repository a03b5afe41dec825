// SPDX-License-Identifier: MIT
/* The order in which objects, pools, classes and plug-ins end. */
#include "probe.h"

static char key;

/* Keeps its memory, so that a message after -dealloc is seen and survived. */
@interface Lingerer : Probe
@end

static void (^last_act)(id dying);

@implementation Lingerer
- (oneway void)release
{
	CHECK_EQ(state, PROBE_ALIVE);
	[super release];
}

- (instancetype)autorelease
{
	CHECK_EQ(state, PROBE_ALIVE);
	return [super autorelease];
}

#pragma clang diagnostic ignored "-Wobjc-missing-super-calls"
- (void)dealloc
{
	if (last_act)
		last_act(self);
	objc_destructInstance(self);
	state = 0;
	event("gone");
}
@end

static void end_with(void (^act)(id dying))
{
	last_act = act;
	@autoreleasepool {
		[[Lingerer new] release];
	}
	last_act = NULL;
}

__attribute__((noinline)) static void ignore(id obj)
{
	__asm__ volatile("" : : "r"(obj));
}

TEST(an_object_stays_out_of_the_pool_during_its_dealloc)
{
	end_with(^(id dying) {
		[[dying retain] autorelease];
	});
	end_with(^(id dying) {
		objc_retainAutorelease(dying);
	});
	/* Optimized, this looks like a caller that will take the reference. */
	end_with(^(id dying) {
		ignore(objc_retainAutoreleaseReturnValue(dying));
		event("returned");
	});
	CHECK_EVENTS("gone gone returned gone");
}

/* Runs a block as it goes. */
@interface Mourner : NSObject
@property (copy) void (^farewell)(void);
@end

@implementation Mourner
- (void)dealloc
{
	_farewell();
	[_farewell release];
	[super dealloc];
}
@end

static void when_released_by(id owner, void (^farewell)(void))
{
	Mourner *mourner = [Mourner new];

	mourner.farewell = farewell;
	objc_setAssociatedObject(owner, &key, mourner, OBJC_ASSOCIATION_RETAIN);
	[mourner release];
}

TEST(so_does_one_that_is_destructed_without_a_last_release)
{
	Lingerer *owner = [Lingerer new];
	void *address = owner;

	when_released_by(owner, ^{
		[[(id)address retain] autorelease];
	});
	@autoreleasepool {
		[owner dealloc];
	}
	CHECK_EVENTS("gone");
}

static void pop_twice(void)
{
	void *pool = objc_autoreleasePoolPush();

	objc_autoreleasePoolPop(pool);
	objc_autoreleasePoolPop(pool);
}

static void pop_inner_after_outer(void)
{
	void *outer = objc_autoreleasePoolPush();
	void *inner = objc_autoreleasePoolPush();

	objc_autoreleasePoolPop(outer);
	objc_autoreleasePoolPop(inner);
}

static void pop_after_another_took_its_place(void)
{
	void *pool = objc_autoreleasePoolPush();

	objc_autoreleasePoolPop(pool);
	objc_autoreleasePoolPush();
	[[NSObject new] autorelease];
	objc_autoreleasePoolPop(pool);
}

static void *foreign_pool;

static void push_or_pop_foreign_pool(void)
{
	void *pool = objc_autoreleasePoolPush();

	if (foreign_pool)
		objc_autoreleasePoolPop(foreign_pool);
	foreign_pool = pool;
}

static void pop_another_threads(void)
{
	join_thread(start_thread(push_or_pop_foreign_pool));
	join_thread(start_thread(push_or_pop_foreign_pool));
}

TEST(popping_a_pool_that_is_gone_is_fatal)
{
	CHECK_FATAL(pop_twice, "not open");
	CHECK_FATAL(pop_inner_after_outer, "not open");
	CHECK_FATAL(pop_after_another_took_its_place, "not open");
	CHECK_FATAL(pop_another_threads, "not open");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
