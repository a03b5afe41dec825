// SPDX-License-Identifier: MIT
/* The two sides of a fork share one runtime for as long as neither changes it. */
#include <objc/NSObject.h>

#include "root.h"

#define WORKERS 4
#define CLASSES 20
#define METHODS 100

static id objects[CLASSES];

/* Every class is initialized, and none has been sent a numbered selector. */
static void make_objects(void)
{
	Class parent = fresh_class([NSObject class]);

	for (int i = 0; i < METHODS; i++)
		add_method(parent, numbered_selector(i), return_1);
	for (int i = 0; i < CLASSES; i++)
		objects[i] = [fresh_class(parent) new];
}

static void send_everything(void)
{
	for (int i = 0; i < CLASSES; i++) {
		for (int j = 0; j < METHODS; j++)
			CHECK_EQ(ask(objects[i], numbered_selector(j)), 1);
		CHECK(![objects[i] respondsToSelector:@selector(other)]);
	}
}

static void ask_questions(void)
{
	Class parent = [objects[0] superclass];
	Method method = class_getInstanceMethod(parent, numbered_selector(0));
	unsigned int count;

	CHECK_EQ(objc_getClass(class_getName(parent)), parent);
	CHECK_EQ(method_getImplementation(method), (IMP)return_1);
	CHECK([objects[0] conformsToProtocol:@protocol(NSObject)]);
	free(class_copyMethodList(parent, &count));
	CHECK_EQ(count, METHODS);
}

static void check_warm_after(int rounds)
{
	long entries;

	while (rounds--)
		send_everything();
	entries = kernel_entries();
	send_everything();
	CHECK_EQ(kernel_entries(), entries);
}

static int ready[2], released[2];

/* Its first misses go uncached, so it takes a second round. */
static _Noreturn void work(void)
{
	char byte;

	ask_questions();
	CHECK(runtime_count("sharers") > 1);
	check_warm_after(2);
	close(released[1]);
	close(ready[1]);
	REQUIRE(!read(released[0], &byte, 1));
	exit(0);
}

TEST(workers_get_warm_in_their_own_room)
{
	long cache_bytes;
	int status;
	char byte;

	make_objects();
	cache_bytes = runtime_count("cache-bytes");
	REQUIRE(!pipe(ready) && !pipe(released) && !fflush(stdout));
	for (int i = 0; i < WORKERS; i++)
		if (!fork())
			work();

	close(ready[1]);
	REQUIRE(!read(ready[0], &byte, 1));
	CHECK_EQ(runtime_count("cache-bytes"), cache_bytes);
	close(released[1]);
	for (int i = 0; i < WORKERS; i++)
		CHECK(wait(&status) > 0 && !status);
}

TEST(a_living_child_leaves_its_parent_as_fast_as_before)
{
	pid_t child;

	make_objects();
	child = fork();
	if (!child)
		pause();
	check_warm_after(1);
	kill(child, SIGKILL);
	CHECK_EQ(waitpid(child, NULL, 0), child);
}

static void miss_and_exec(void)
{
	CHECK_EQ(ask(objects[0], numbered_selector(0)), 1);
	REQUIRE(runtime_count("sharers") == 2);
	execl("/bin/true", "true", NULL);
	REQUIRE(!"exec failed");
}

TEST(fork_then_exec_copies_nothing)
{
	make_objects();
	CHECK_QUIET(miss_and_exec);
	CHECK_EQ(runtime_count("sharers"), 1);
}

static bool resolves;

@interface Resolver : NSObject
@end
@implementation Resolver
+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	if (resolves)
		add_method(self, sel, return_2);
	return resolves;
}
@end

static void find_no_method(void)
{
	CHECK(!class_respondsToSelector([Resolver class], @selector(other)));
	CHECK_EQ(runtime_count("sharers"), 2);
}

TEST(childs_resolver_does_not_answer_for_the_parent)
{
	id object = [Resolver new];

	CHECK_QUIET(find_no_method);
	resolves = true;
	CHECK_EQ(ask(object, @selector(other)), 2);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
