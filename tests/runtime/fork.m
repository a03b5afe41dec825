// SPDX-License-Identifier: MIT
/* A child of fork() has a runtime of its own; other children need none. */
#include <sched.h>
#include <spawn.h>

#include "root.h"
#include "tasks.h"

static atomic_bool entered;
static atomic_bool released;

static void hold(void)
{
	entered = true;
	await_flag(&released);
}

@interface Subject : Root
@end
@implementation Subject
+ (void)initialize
{
	event("initialize");
}

- (long)value
{
	return 1;
}
@end

@interface Busy : Root
@end
@implementation Busy
+ (void)initialize
{
	hold();
}
@end

__attribute__((objc_root_class))
@interface BusyRoot
@end
@implementation BusyRoot
+ (void)initialize
{
	if (class_getSuperclass(self))
		hold();
}

+ (long)value
{
	return 1;
}
@end

EMPTY_CLASS(HeirOfBusyRoot, BusyRoot);

static pid_t forked;

@interface Forker : Root
@end
@implementation Forker
+ (void)initialize
{
	event("{");
	[self class];
	forked = fork();
	event("%ld }", [self value]);
}

+ (long)value
{
	return 1;
}
@end

@interface LoadForker : Root
@end
@interface LoadFollower : Root
@end

static void check_exit(pid_t pid, int expected)
{
	int status;

	REQUIRE(pid > 0 && waitpid(pid, &status, 0) == pid);
	CHECK_EQ(status, W_EXITCODE(expected, 0));
}

@implementation LoadForker
+ (void)load
{
	forked = fork();
}
@end

@implementation LoadFollower
+ (void)load
{
	if (!forked)
		_exit(7);
}
@end

TEST(child_of_a_load_runs_the_remaining_loads)
{
	check_exit(forked, 7);
}

static void initialize_subject(void)
{
	CHECK_EQ([[Subject new] value], 1);
	CHECK_EVENTS("initialize");
}

TEST(each_process_initializes_for_itself)
{
	CHECK_QUIET(initialize_subject);
	initialize_subject();
}

static Class shared;

static void change_in_child(void)
{
	CHECK_EQ([[shared new] value], 1);
	CHECK_EQ(objc_getClass(class_getName(shared)), shared);
	CHECK(sel_registerName("value") == @selector(value));
	class_replaceMethod(shared, @selector(value), (IMP)return_2,
			    LONG_METHOD);
	add_method(shared, sel_registerName("madeInChild"), return_3);
	objc_registerClassPair(objc_allocateClassPair(shared, "OfChild", 0));
	CHECK_EQ([[objc_getClass("OfChild") new] value], 2);
	CHECK_EQ(ask([shared new], sel_registerName("madeInChild")), 3);
}

static void share_warm_class(void)
{
	shared = fresh_class([Root class]);
	add_method(shared, @selector(value), return_1);
	CHECK_EQ([[shared new] value], 1);
}

TEST(child_s_changes_stay_there)
{
	long selectors = runtime_count("selectors");

	share_warm_class();
	CHECK_QUIET(change_in_child);
	CHECK_EQ([[shared new] value], 1);
	CHECK(!objc_getClass("OfChild"));
	CHECK_EQ(runtime_count("selectors"), selectors);
}

TEST(parent_s_changes_stay_there)
{
	int changed[2];
	char byte;
	pid_t pid;

	share_warm_class();
	REQUIRE(!pipe(changed));
	pid = fork();
	if (!pid) {
		REQUIRE(read(changed[0], &byte, 1) == 1);
		_exit(objc_getClass("OfParent") ? 9 : [[shared new] value]);
	}
	class_replaceMethod(shared, @selector(value), (IMP)return_2,
			    LONG_METHOD);
	objc_registerClassPair(objc_allocateClassPair(shared, "OfParent", 0));
	CHECK_EQ([[shared new] value], 2);
	CHECK_EQ(write(changed[1], "", 1), 1);
	check_exit(pid, 1);
}

static void fork_again(void)
{
	CHECK_QUIET(change_in_child);
	change_in_child();
}

static void fork_twice(void)
{
	CHECK_QUIET(fork_again);
}

TEST(thread_forks_and_its_child_forks_again)
{
	share_warm_class();
	run_task(fork_twice);
}

static void check_version(void)
{
	CHECK_EQ(class_getVersion(shared), 7);
}

TEST(child_keeps_a_class_s_version)
{
	share_warm_class();
	class_setVersion(shared, 7);
	CHECK_QUIET(check_version);
}

static void fork_when_cancelled(void)
{
	pthread_cancel(pthread_self());
	forked = fork();
	if (!forked)
		_exit(5);
}

static void cancel_a_forking_thread(void)
{
	struct task task;

	start_task(&task, fork_when_cancelled);
	join_task(&task);
	REQUIRE(task.finished);
	check_exit(forked, 5);
}

TEST(fork_is_no_cancellation_point)
{
	CHECK_QUIET(cancel_a_forking_thread);
}

TEST(child_outlives_its_parent)
{
	int verdict[2];
	char failed = 1;
	pid_t pid;

	share_warm_class();
	REQUIRE(!pipe(verdict));
	pid = fork();
	if (!pid) {
		pid = getpid();
		if (fork())
			_exit(0);
		while (getppid() == pid)
			usleep(500);
		check_state.failures = 0;
		change_in_child();
		failed = check_state.failures != 0;
		_exit(write(verdict[1], &failed, 1) != 1);
	}
	close(verdict[1]);
	check_exit(pid, 0);
	CHECK_EQ(read(verdict[0], &failed, 1), 1);
	CHECK(!failed);
}

static void message_forker(void)
{
	CHECK_EQ([Forker value], 1);
}

TEST(initialize_that_forks_resumes_in_both)
{
	int failures = check_state.failures;

	message_forker();
	run_task(message_forker);
	CHECK_EVENTS("{ 1 }");
	if (!forked)
		_exit(check_state.failures != failures);
	check_exit(forked, 0);
}

static void message_busy(void)
{
	[Busy class];
}

static void message_heir(void)
{
	CHECK_EQ([HeirOfBusyRoot value], 1);
}

static void initialize_another_class(void)
{
	[Subject class];
	check_state.events[0] = '\0';
	CHECK([fresh_class([Subject class]) new]);
	CHECK_EVENTS("initialize");
}

static void start_holder(struct task *task, void (*body)(void))
{
	entered = false;
	released = false;
	start_task(task, body);
	await_flag(&entered);
}

TEST(half_initialized_class_is_fatal_in_the_child)
{
	struct task holder;
	struct task waiter;

	start_holder(&holder, message_busy);
	start_task(&waiter, message_busy);
	CHECK(task_blocks(&waiter));
	CHECK_FATAL(message_busy, "Busy");
	CHECK_QUIET(initialize_another_class);
	released = true;
	join_task(&holder);
	join_task(&waiter);
	CHECK_QUIET(message_busy);
}

TEST(root_s_initialize_counts_as_done_in_the_child)
{
	struct task holder;

	start_holder(&holder, message_heir);
	CHECK_QUIET(message_heir);
	released = true;
	join_task(&holder);
}

#define MAX_NEWCOMERS 2000

/* None has a +initialize, so fork() may catch any of them half way. */
static Class newcomers[MAX_NEWCOMERS];
static atomic_int newcomer_count;
static atomic_bool stopped;

static void make_newcomers(void)
{
	while (!stopped && newcomer_count < MAX_NEWCOMERS) {
		Class cls = fresh_class(shared);

		newcomers[newcomer_count] = cls;
		newcomer_count++;
		CHECK_EQ([[cls new] value], 1);
		usleep(200);
	}
}

static void miss_repeatedly(void)
{
	id object = [shared new];

	while (!stopped) {
		class_replaceMethod(shared, @selector(other), (IMP)return_2,
				    LONG_METHOD);
		CHECK_EQ([object other], 2);
		sched_yield();
	}
}

static void use_newest_classes(void)
{
	for (int i = newcomer_count - 1; i >= 0 && i >= newcomer_count - 4; i--)
		CHECK_EQ([[newcomers[i] new] value], 1);
	change_in_child();
}

TEST(fork_while_threads_send_and_miss)
{
	struct task tasks[3];

	share_warm_class();
	start_task(&tasks[0], make_newcomers);
	start_task(&tasks[1], miss_repeatedly);
	start_task(&tasks[2], miss_repeatedly);
	for (int round = 0; round < 12; round++)
		CHECK_QUIET(use_newest_classes);
	stopped = true;
	for (size_t i = 0; i < ARRAY_SIZE(tasks); i++)
		join_task(&tasks[i]);
}

static char *const exit_5[] = { "/bin/sh", "-c", "exit 5", NULL };

TEST(spawning_copies_nothing)
{
	long entries;
	pid_t pid;

	share_warm_class();
	entries = kernel_entries();
	CHECK_EQ(system("exit 5"), W_EXITCODE(5, 0));
	CHECK_EQ(pclose(popen("exit 5", "r")), W_EXITCODE(5, 0));
	CHECK(!posix_spawn(&pid, exit_5[0], NULL, NULL, exit_5, environ));
	check_exit(pid, 5);
	pid = vfork();
	if (!pid) {
		execv(exit_5[0], exit_5);
		_exit(1);
	}
	check_exit(pid, 5);
	CHECK_EQ(kernel_entries(), entries);
	CHECK_QUIET(change_in_child);
}

TEST(child_without_fork_handlers_may_exec)
{
	pid_t pid;

	share_warm_class();
	pid = _Fork();
	if (!pid) {
		execv(exit_5[0], exit_5);
		_exit(1);
	}
	check_exit(pid, 5);
	CHECK_QUIET(change_in_child);
}

static int open_runtimes(void)
{
	int count = 0;

	for (int descriptor; (descriptor = runtime_descriptor()) >= 0; count++)
		close(descriptor);
	return count;
}

static void fork_and_count_descriptors(void)
{
	CHECK_QUIET(change_in_child);
	CHECK_EQ(open_runtimes(), 1);
}

TEST(fork_leaves_one_descriptor_on_each_side)
{
	share_warm_class();
	CHECK_QUIET(fork_and_count_descriptors);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
