// SPDX-License-Identifier: MIT
/* The two sides of a fork share one runtime for as long as neither changes it. */
#include <objc/NSObject.h>

#include "root.h"

#define WORKERS 16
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

static int ready[2], released[2];

static _Noreturn void work(void)
{
	long entries;
	char byte;

	send_everything();
	ask_questions();
	close(released[1]);
	close(ready[1]);
	REQUIRE(!read(released[0], &byte, 1));

	/* Another worker may have moved a table since, which costs one miss. */
	send_everything();
	entries = kernel_entries();
	send_everything();
	CHECK_EQ(kernel_entries(), entries);
	exit(0);
}

TEST(workers_that_miss_share_one_runtime_and_get_warm)
{
	int status;
	char byte;

	make_objects();
	REQUIRE(!pipe(ready) && !pipe(released) && !fflush(stdout));
	for (int i = 0; i < WORKERS; i++)
		if (!fork())
			work();

	close(ready[1]);
	REQUIRE(!read(ready[0], &byte, 1));
	CHECK_EQ(runtime_count("sharers"), WORKERS + 1);
	close(released[1]);
	for (int i = 0; i < WORKERS; i++)
		CHECK(wait(&status) > 0 && !status);
	CHECK_EQ(runtime_count("sharers"), 1);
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
