// SPDX-License-Identifier: MIT
/*
 * Under ThreadSanitizer, whose report fails the program: in each case the runtime
 * alone orders one thread's write and another's read.
 */
#include <Block.h>
#include <objc/message.h>

#include "probe.h"

static int data;
static int turn;

/* The flag is relaxed, so that it orders nothing in the sanitizer's eyes. */
static void *take_second_turn(void *second)
{
	while (!__atomic_load_n(&turn, __ATOMIC_RELAXED))
		usleep(1000);
	((void (^)(void))second)();
	return NULL;
}

static void in_turn(void (^first)(void), void (^second)(void))
{
	pthread_t thread;

	data = 0;
	turn = 0;
	REQUIRE(!pthread_create(&thread, NULL, take_second_turn, second));
	first();
	__atomic_store_n(&turn, 1, __ATOMIC_RELAXED);
	join_thread(thread);
}

static long read_data(id self, SEL sel)
{
	return data;
}

@protocol Reading
@optional
- (long)read;
- (long)forwarded;
@end

@interface Reader : NSObject <Reading>
@property (retain) id guest;
@end

@implementation Reader
- (void)dealloc
{
	CHECK_EQ(data, 1);
	[super dealloc];
}
@end

@interface Writer : Reader
@end

@implementation Writer
+ (void)initialize
{
	if (self == [Writer class])
		data = 1;
}
@end

@interface WriterChild : Writer
@end

@implementation WriterChild
@end

TEST(synchronized)
{
	id lock = [NSObject new];
	void (^count)(void) = ^{
		@synchronized(lock) {
			data++;
		}
	};

	in_turn(count, count);
}

TEST(the_last_release)
{
	id obj = [[Reader new] retain];

	in_turn(
		^{
			data = 1;
			[obj release];
		},
		^{
			[obj release];
		});
}

TEST(the_last_release_of_a_block_and_its_variable)
{
	void (^block)(void);

	{
		__block int shared = 0;

		block = Block_copy(^{
			shared++;
		});
	}
	Block_copy(block);
	in_turn(
		^{
			block();
			Block_release(block);
		},
		^{
			Block_release(block);
		});
}

TEST(an_atomic_property)
{
	Reader *obj = [Reader new];

	in_turn(
		^{
			data = 1;
			obj.guest = obj;
		},
		^{
			CHECK(obj.guest && data);
		});
}

/* The second thread's sends are as warm as the first can make them. */
TEST(initialize)
{
	in_turn(
		^{
			[[WriterChild new] hash];
			[[WriterChild new] hash];
		},
		^{
			CHECK([[WriterChild new] hash] && data);
		});
}

TEST(a_new_method)
{
	Reader *obj = [Reader new];

	in_turn(
		^{
			data = 1;
			class_addMethod([Reader class], @selector(read),
					(IMP)read_data, "q@:");
			[obj read];
		},
		^{
			CHECK_EQ([obj read], 1);
		});
}

TEST(a_new_class)
{
	in_turn(
		^{
			Class cls = objc_allocateClassPair(Nil, "Made", 0);

			data = 1;
			objc_registerClassPair(cls);
			objc_getClass("Made");
		},
		^{
			CHECK_STR(class_getName(objc_getClass("Made")), "Made");
			CHECK(data);
		});
}

TEST(a_new_protocol)
{
	in_turn(
		^{
			data = 1;
			objc_registerProtocol(objc_allocateProtocol("Made"));
		},
		^{
			CHECK(objc_getProtocol("Made") && data);
		});
}

TEST(a_forward_handler)
{
	Reader *obj = [Reader new];

	in_turn(
		^{
			data = 1;
			objc_setForwardHandler((void *)read_data, NULL);
		},
		^{
			CHECK_EQ([obj forwarded], 1);
		});
}

static void race(void)
{
	Reader *obj = [Reader new];

	[[obj retain] release];
	in_turn(
		^{
			data = 1;
			[[obj retain] release];
		},
		^{
			[[obj retain] release];
			data = 2;
		});
}

TEST(sends_and_counts_hide_no_true_race)
{
	CHECK_CONTAINS(run_child(race).errors, "data race");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
