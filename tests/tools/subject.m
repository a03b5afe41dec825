// SPDX-License-Identifier: MIT
/*
 * Puts classes in every state, prints who is who as JSON, and stays so until
 * its input ends. Each argument names one more class, and a method of it. With
 * USER_ID it becomes that user, who may trace it if TRACEABLE is set too. With
 * HEADLESS its main thread exits.
 */
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <objc/NSObject.h>
#include <objc/runtime.h>

#include "tasks.h"

#define METHOD(name, value)   \
	-(int)name            \
	{                     \
		return value; \
	}

@interface Base : NSObject
@end

@interface Derived : Base
@end

@interface Idle : NSObject
@end

@interface Found : NSObject
@end

@interface Stuck : NSObject
@end

@interface StuckChild : Stuck
@end

__attribute__((weak_import))
@interface Absent : NSObject
@end

@interface Orphan : Absent
@end

static sem_t stuck;

/* clang-format off */
@implementation Base
METHOD(name, 1)
METHOD(shared, 2)
METHOD(left, 3)
METHOD(right, 4)
+ (void)load {}
@end

@implementation Base (First)
METHOD(name, 5)
+ (void)load {}
@end

@implementation Base (Second)
METHOD(name, 6)
@end

@implementation Derived
METHOD(shared, 7)
@end

@implementation Idle
METHOD(rest, 8)
@end

@implementation Idle (Queued)
METHOD(doze, 9)
@end
/* clang-format on */

@implementation Found
@end

@implementation Stuck
+ (void)initialize
{
	if (self != [Stuck class])
		return;
	[StuckChild class];
	sem_post(&stuck);
	for (;;)
		pause();
}
@end

@implementation StuckChild
@end

@implementation Orphan
@end

static void message_stuck(void)
{
	[Stuck class];
}

static int added_code(id self, SEL selector)
{
	return 10;
}

static void use_classes(void)
{
	Class base = [Base class];
	Derived *object = [Derived new];

	REQUIRE([object name] == 6 && [object left] == 3);
	method_exchangeImplementations(
		class_getInstanceMethod(base, @selector(left)),
		class_getInstanceMethod(base, @selector(right)));
	/* Adding a method flushes this failure. */
	REQUIRE(![object respondsToSelector:@selector(flushed)]);
	REQUIRE(class_addMethod(base, sel_registerName("added"),
				(IMP)added_code, "i@:"));
	REQUIRE(![object respondsToSelector:@selector(doze)]);
	REQUIRE(objc_getClass("Found"));
	REQUIRE(objc_allocateClassPair(base, "Unfinished", 0));
}

static void make_class(const char *name)
{
	Class cls = objc_allocateClassPair([NSObject class], name, 0);

	REQUIRE(cls);
	class_addMethod(cls, sel_registerName(name), (IMP)added_code, "i@:");
	objc_registerClassPair(cls);
}

static void await_end_of_input(void)
{
	while (getchar() != EOF)
		continue;
}

static void exit_at_end_of_input(void)
{
	await_end_of_input();
	wait(NULL);
	_exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	const char *user = getenv("USER_ID");
	static struct task initializer, waiter, heir;
	pid_t child;

	use_classes();
	for (int i = 1; i < argc; i++)
		make_class(argv[i]);

	sem_init(&stuck, 0, 0);
	start_task(&initializer, message_stuck);
	sem_wait(&stuck);
	start_task(&waiter, message_stuck);
	REQUIRE(task_blocks(&waiter));
	if (argc > 1)
		prctl(PR_SET_NAME, argv[1]);

	child = fork();
	if (!child) {
		puts("forked");
		fflush(stdout);
		await_end_of_input();
		_exit(EXIT_SUCCESS);
	}

	if (user) {
		REQUIRE(!setgid(atoi(user)) && !setuid(atoi(user)));
		REQUIRE(!prctl(PR_SET_DUMPABLE, !!getenv("TRACEABLE")));
	}
	printf("{ \"initializer\": %d, \"waiter\": %d, \"child\": %d }\n",
	       initializer.tid, waiter.tid, child);
	fflush(stdout);
	if (getenv("HEADLESS")) {
		start_task(&heir, exit_at_end_of_input);
		pthread_exit(NULL);
	}
	exit_at_end_of_input();
}
