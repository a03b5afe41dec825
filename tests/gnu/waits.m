// SPDX-License-Identifier: MIT
/* What a thread may do while another is inside an unrelated +initialize. */

#include <dlfcn.h>
#include <semaphore.h>

#include "../runtime/check.h"
#include "root.h"

static sem_t inside, may_end;
static void (*at_the_end)(void);

@interface Blocker : Root
@end

@implementation Blocker

+ (void)initialize
{
	sem_post(&inside);
	sem_wait(&may_end);
	if (at_the_end)
		at_the_end();
}

@end

EMPTY_CLASS(Plain, Root);

@interface Ship : Root
@end

@implementation Ship

- (const char *)name
{
	return [super name];
}

@end

@interface Cluster : Root
@end

EMPTY_CLASS(Concrete, Cluster);

static int initializations;

@implementation Cluster

+ (void)initialize
{
	initializations++;
	[Concrete new];
}

@end

static void *block(void *unused)
{
	return [Blocker new];
}

static pthread_t start_blocker(void)
{
	pthread_t thread;

	alarm(20);
	sem_init(&inside, 0, 0);
	sem_init(&may_end, 0, 0);
	REQUIRE(!pthread_create(&thread, NULL, block, NULL));
	sem_wait(&inside);
	return thread;
}

static void end_blocker(pthread_t thread)
{
	sem_post(&may_end);
	pthread_join(thread, NULL);
}

static void send_to_others(void)
{
	pthread_t blocker;
	Class made;

	[Cluster new];
	blocker = start_blocker();
	CHECK_STR([[Plain new] name], "Root");
	CHECK_STR([[Ship new] name], "Root");
	CHECK_STR([[Concrete new] name], "Root");
	CHECK(!class_respondsToSelector(CLASS(Concrete), sel_getUid("fresh")));

	made = objc_allocateClassPair(CLASS(Plain), "Made", 0);
	objc_registerClassPair(made);
	CHECK_STR([[made new] name], "Root");
	end_blocker(blocker);
}

TEST(a_class_that_needs_no_initialize_does_not_wait)
{
	CHECK_QUIET(send_to_others);
}

static void use_the_loader(void)
{
	CHECK(dlopen("libm.so.6", RTLD_NOW));
}

static void open_bundle(void)
{
	pthread_t blocker = start_blocker();

	at_the_end = use_the_loader;
	CHECK(dlopen("libinner.so", RTLD_NOW));
	CHECK_STR([[CLASS(Inner) new] name], "from the inner bundle");
	end_blocker(blocker);
}

TEST(a_bundle_and_its_load_methods_do_not_wait)
{
	CHECK_QUIET(open_bundle);
}

static pthread_t waiter;

static void *use_cluster(void *unused)
{
	return [Cluster new];
}

static void initialize_for_the_waiter(void)
{
	CHECK_EQ(initializations, 0);
	[Cluster new];
	pthread_join(waiter, NULL);
}

static void wait_in_line(void)
{
	pthread_t blocker = start_blocker();

	at_the_end = initialize_for_the_waiter;
	REQUIRE(!pthread_create(&waiter, NULL, use_cluster, NULL));
	usleep(200000);
	end_blocker(blocker);
	CHECK_EQ(initializations, 2);
}

TEST(one_that_needs_it_waits_only_until_some_thread_has_run_it)
{
	CHECK_QUIET(wait_in_line);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
