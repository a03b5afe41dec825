// SPDX-License-Identifier: MIT
/* The memory of counts is given back, and no count with it. */
#include <malloc.h>

#include <objc/NSObject.h>

#include "check.h"

#define HEAP (96L << 20)
#define SIZE 2048
#define COUNT (HEAP / SIZE)
/* Leaves the bulky ones' pages of counts with other words at zero. */
#define BYSTANDER_EVERY 64
#define BYSTANDERS (COUNT / BYSTANDER_EVERY)

@interface Bulky : NSObject {
	char bytes[SIZE - 16];
}
@end

@implementation Bulky
@end

static long early_deaths;

@interface Bystander : NSObject
@end

@implementation Bystander
- (void)dealloc
{
	__atomic_add_fetch(&early_deaths, 1, __ATOMIC_RELAXED);
	[super dealloc];
}
@end

static id objects[COUNT], bystanders[BYSTANDERS];

static void make_objects(bool with_bystanders)
{
	for (long i = 0; i < COUNT; i++) {
		objects[i] = [Bulky new];
		if (with_bystanders && !(i % BYSTANDER_EVERY))
			bystanders[i / BYSTANDER_EVERY] = [Bystander new];
	}
}

static void free_objects(long stride)
{
	for (long i = 0; i < COUNT; i++)
		[objects[i * stride % COUNT] release];
}

/* The counts of these objects take a quarter of HEAP. */
static void check_given_back(long stride, long allowed)
{
	long before;

	malloc_trim(0);
	before = resident_bytes();
	make_objects(false);
	free_objects(stride);
	malloc_trim(0);
	printf("# %ld KiB kept\n", (resident_bytes() - before) >> 10);
	CHECK(resident_bytes() - before < allowed);
}

TEST(after_objects_go_in_order)
{
	check_given_back(1, HEAP / 32);
}

TEST(after_they_go_in_no_order)
{
	check_given_back(7919, HEAP / 16);
}

static bool is_over;

static void *count_up_and_down(void *unused)
{
	while (!__atomic_load_n(&is_over, __ATOMIC_RELAXED)) {
		for (long i = 0; i < BYSTANDERS; i++) {
			[bystanders[i] retain];
			CHECK([bystanders[i] retainCount] >= 2);
			[bystanders[i] release];
		}
	}
	return NULL;
}

TEST(another_thread_counts_meanwhile)
{
	pthread_t thread;

	make_objects(true);
	[bystanders[0] retain];
	REQUIRE(!pthread_create(&thread, NULL, count_up_and_down, NULL));
	free_objects(1);
	__atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
	pthread_join(thread, NULL);
	CHECK_EQ(early_deaths, 0);
	for (long i = 0; i < BYSTANDERS; i++)
		CHECK_EQ([bystanders[i] retainCount], i ? 1 : 2);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
