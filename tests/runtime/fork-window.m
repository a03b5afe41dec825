// SPDX-License-Identifier: MIT
/* What happens between the kernel's copy for a child and the fork itself. */
#include <setjmp.h>
#include <sys/resource.h>

#include "interpose.h"
#include "root.h"
#include "tasks.h"

static struct task intruder;
static void (*intrusion)(void);
static bool intruder_waited;

static void intrude(void)
{
	start_task(&intruder, intrusion);
	intruder_waited = task_blocks(&intruder);
}

/* Returns whether the other thread had to wait for the fork. */
static bool fork_around(void (*other_thread)(void), void (*child)(void))
{
	intrusion = other_thread;
	after(KOBJC_IOC_CLONE, intrude);
	CHECK_QUIET(child);
	join_task(&intruder);
	return intruder_waited;
}

static id subject;

/* Its class is initialized, and has no table for instances yet. */
static void make_subject(void)
{
	Class cls = fresh_class([Root class]);

	/* With no method yet, its instances are given no table. */
	subject = [cls new];
	add_method(cls, @selector(value), return_1);
}

static void message_subject(void)
{
	CHECK_EQ([subject value], 1);
	CHECK_EQ([subject other], FORWARDED);
}

/* The next table that the child makes is where the parent's newest is. */
static void message_subject_after_another(void)
{
	Class cls = fresh_class([Root class]);

	add_method(cls, @selector(value), return_2);
	CHECK_EQ(ask((id)&cls, @selector(value)), 2);
	message_subject();
}

TEST(miss_neither_waits_nor_leaves_the_child_a_table)
{
	const void *const *words;
	const void *table;

	survive_unknown_messages();
	make_subject();
	words = (const void *const *)object_getClass(subject);
	table = words[2];
	CHECK(!fork_around(message_subject, message_subject_after_another));
	CHECK_EQ(words[2], table);
	message_subject();
	CHECK(words[2] != table);
}

@interface Guessed : Root
@end
@implementation Guessed
- (long)value
{
	return 1;
}
@end

/* As kobjc-inline emits it. */
static struct {
	Class cls;
	void *words[3];
} guard;

void _objc_update_guard(void *guard, Class cls, SEL sel, IMP guess,
			IMP other_guess);

static void send_through_guard(void)
{
	Class cls = object_getClass(subject);

	CHECK_EQ([subject value], 1);
	_objc_update_guard(&guard, cls, @selector(value),
			   class_getMethodImplementation(cls, @selector(value)),
			   NULL);
}

static void find_guard_unarmed(void)
{
	CHECK_EQ(guard.cls, Nil);
}

/* The child may put another selector into the bucket that the parent has filled. */
TEST(guard_is_not_pointed_at_a_bucket)
{
	subject = [Guessed new];
	CHECK_EQ([subject value], 1);
	CHECK(!fork_around(send_through_guard, find_guard_unarmed));
	send_through_guard();
	CHECK_EQ(guard.cls, [Guessed class]);
}

@interface Late : Root
@end
@implementation Late
+ (void)initialize
{
	event("initialize");
}
@end

static void initialize_late(void)
{
	[Late class];
	CHECK_EVENTS("initialize");
}

TEST(initialize_waits_and_runs_once_in_each_process)
{
	CHECK(fork_around(initialize_late, initialize_late));
}

@interface Ending : Root
@end
@implementation Ending
+ (void)initialize
{
	[self class];
	before(KOBJC_IOC_LOOKUP, intrude);
}
@end

static void miss_in_ending(void)
{
	CHECK_EQ(ask((id)[Ending class], @selector(absent)), FORWARDED);
}

static void use_ending_and_fork(void)
{
	[Ending class];
	CHECK_QUIET(miss_in_ending);
}

/* The kernel strands a +initialize whose end it has yet to hear of. */
TEST(class_that_has_answered_is_initialized_in_the_child)
{
	survive_unknown_messages();
	intrusion = use_ending_and_fork;
	[Ending class];
	join_task(&intruder);
	CHECK(intruder_waited);
}

static atomic_bool changed;

static void change_subject(void)
{
	add_method(object_getClass(subject), @selector(other), return_2);
	changed = true;
}

static void find_subject_unchanged(void)
{
	CHECK(!changed);
	message_subject();
}

TEST(change_waits_and_stays_in_the_parent)
{
	survive_unknown_messages();
	make_subject();
	CHECK(fork_around(change_subject, find_subject_unchanged));
	CHECK_EQ([subject other], 2);
}

static sigjmp_buf escape;

static void jump_out(void)
{
	siglongjmp(escape, 1);
}

static void abandon_a_miss_and_fork(void)
{
	survive_unknown_messages();
	make_subject();
	if (!sigsetjmp(escape, 1)) {
		after(KOBJC_IOC_LOOKUP, jump_out);
		[subject value];
		REQUIRE(!"the send did not miss");
	}
	CHECK_QUIET(message_subject);
}

TEST(jump_out_of_a_miss_holds_no_fork_back)
{
	CHECK_QUIET(abandon_a_miss_and_fork);
}

/* Returns the wait status of a child whose parent could open no file. */
static int fork_without_descriptors(void (*child)(void))
{
	struct rlimit usual, none;
	int status;
	pid_t pid;

	REQUIRE(!getrlimit(RLIMIT_NOFILE, &usual));
	none = (struct rlimit){ 0, usual.rlim_max };
	REQUIRE(!setrlimit(RLIMIT_NOFILE, &none));
	pid = fork();
	REQUIRE(!setrlimit(RLIMIT_NOFILE, &usual));
	if (!pid) {
		child();
		_exit(check_state.failures != 0);
	}
	REQUIRE(waitpid(pid, &status, 0) == pid);
	return status;
}

static void find_no_descriptor(void)
{
	CHECK_EQ(runtime_descriptor(), -1);
}

static void fail_to_clone(void)
{
	survive_unknown_messages();
	make_subject();
	CHECK_EQ(fork_without_descriptors(find_no_descriptor), 0);
	close(runtime_descriptor());
	CHECK_EQ(fork_without_descriptors(find_no_descriptor), 0);
	message_subject();
}

TEST(failed_clone_costs_the_parent_nothing)
{
	CHECK_QUIET(fail_to_clone);
}

static void miss_without_a_runtime(void)
{
	make_subject();
	CHECK_EQ(WTERMSIG(fork_without_descriptors(message_subject)), SIGABRT);
}

TEST(child_without_a_clone_is_told_why)
{
	CHECK_WARNS(miss_without_a_runtime, "fork", strerror(EMFILE));
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
