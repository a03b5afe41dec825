// SPDX-License-Identifier: MIT
/* +initialize as other threads see it. Each case runs in a child. */
#include <sys/syscall.h>

#include "root.h"
#include "tasks.h"

static atomic_bool entered;
static atomic_bool released;
static atomic_bool complete;
static atomic_int initializations;
/* What +[Slow initialize] does before it waits, and after. */
static void (*on_entry)(void);
static void (*on_release)(void);
static struct task owner;

@interface Slow : Root
@end
@implementation Slow
+ (void)initialize
{
	initializations++;
	if (on_entry)
		on_entry();
	entered = true;
	await_flag(&released);
	if (on_release)
		on_release();
	complete = true;
}

+ (long)value
{
	return complete;
}

- (long)value
{
	return complete;
}
@end

@interface SlowChild : Slow
@end
@implementation SlowChild
+ (void)initialize
{
	event("SlowChild");
}
@end

@interface Quick : Root
@end
@implementation Quick
+ (void)initialize
{
	event("Quick");
}
@end

static void message_class(void)
{
	CHECK([Slow value]);
}

static void message_instance(void)
{
	CHECK([instance(objc_getClass("Slow")) value]);
}

static void message_subclass(void)
{
	CHECK([SlowChild value]);
}

static void message_subclass_instance(void)
{
	CHECK([instance(objc_getClass("SlowChild")) value]);
}

static void ask_for_implementation(void)
{
	CHECK(class_getMethodImplementation(objc_getClass("Slow"),
					    @selector(value)));
	CHECK(complete);
}

static void start_owner(void)
{
	start_task(&owner, message_class);
	await_flag(&entered);
}

static void release_owner(void)
{
	released = true;
	join_task(&owner);
	CHECK_EQ(initializations, 1);
}

static void check_everyone_waits(const char *events_meanwhile,
				 const char *events_after)
{
	void (*const bodies[])(
		void) = { message_class, message_instance, message_subclass,
			  message_subclass_instance, ask_for_implementation };
	struct task waiters[ARRAY_SIZE(bodies)];

	start_owner();
	for (size_t i = 0; i < ARRAY_SIZE(bodies); i++) {
		start_task(&waiters[i], bodies[i]);
		CHECK(task_blocks(&waiters[i]));
	}
	CHECK_EVENTS(events_meanwhile);
	release_owner();
	for (size_t i = 0; i < ARRAY_SIZE(bodies); i++)
		join_task(&waiters[i]);
	CHECK_EVENTS(events_after);
}

static void wait_for_cold_class(void)
{
	check_everyone_waits("", "SlowChild");
}

TEST(other_threads_wait)
{
	CHECK_QUIET(wait_for_cold_class);
}

static long times_asleep(const struct task *task)
{
	char line[128];
	long count = -1;
	FILE *status;

	snprintf(line, sizeof(line), "/proc/self/task/%d/status", task->tid);
	REQUIRE(status = fopen(line, "re"));
	while (fgets(line, sizeof(line), status))
		if (!strncmp(line, "voluntary_ctxt_switches:", 24))
			count = strtol(line + 24, NULL, 10);
	fclose(status);
	REQUIRE(count >= 0);
	return count;
}

static void wait_behind_another(void)
{
	struct task first, second;
	long seen, before;

	start_owner();
	start_task(&first, message_class);
	CHECK(task_blocks(&first));
	start_task(&second, message_class);
	CHECK(task_blocks(&second));

	before = times_asleep(&second);
	[Quick class];
	for (seen = times_asleep(&first); times_asleep(&first) < seen + 3;)
		usleep(10000);
	CHECK_EQ(times_asleep(&second), before);

	release_owner();
	join_task(&first);
	join_task(&second);
}

TEST(only_one_waiter_wakes_to_watch_the_owner)
{
	CHECK_QUIET(wait_behind_another);
}

static void warm_every_cache(void)
{
	for (int warm = 0; warm < 3; warm++) {
		CHECK(![Slow value] && ![[Slow new] value]);
		CHECK(![SlowChild value] && ![[SlowChild new] value]);
		CHECK(class_getMethodImplementation([Slow class],
						    @selector(value)));
	}
}

static void wait_for_warm_classes(void)
{
	on_entry = warm_every_cache;
	check_everyone_waits("SlowChild", "");
}

TEST(owner_s_sends_let_nobody_else_in)
{
	CHECK_QUIET(wait_for_warm_classes);
}

static void initialize_in_parallel(void)
{
	start_owner();
	[Quick class];
	CHECK_EVENTS("Quick");
	/* Questions that need no +initialize do not wait for one. */
	CHECK(class_respondsToSelector(objc_getClass("Slow"),
				       @selector(value)));
	add_method(objc_getClass("Slow"), @selector(other), return_2);
	release_owner();
	CHECK_EQ([[Slow new] other], 2);
}

TEST(unrelated_work_goes_on)
{
	CHECK_QUIET(initialize_in_parallel);
}

static struct task waiter;

static void start_waiter(void (*body)(void))
{
	start_owner();
	start_task(&waiter, body);
	CHECK(task_blocks(&waiter));
}

static void terminate_waiter(void)
{
	start_waiter(message_class);
	pthread_kill(waiter.thread, SIGTERM);
	join_task(&waiter);
}

static void exit_while_waiting(void)
{
	start_waiter(message_class);
	exit(check_state.failures != 0);
}

TEST(waiter_can_be_killed)
{
	CHECK_EQ(run_child(terminate_waiter).signal, SIGTERM);
	CHECK_QUIET(exit_while_waiting);
}

static atomic_bool handled;

static void handle(int signal)
{
	handled = [Quick class];
}

static void interrupt_waiter(void)
{
	const int flags[] = { 0, SA_RESTART };

	[Quick class];
	start_waiter(message_class);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		const struct sigaction action = { .sa_handler = handle,
						  .sa_flags = flags[i] };

		handled = false;
		sigaction(SIGUSR1, &action, NULL);
		pthread_kill(waiter.thread, SIGUSR1);
		await_flag(&handled);
		CHECK(task_blocks(&waiter));
	}
	release_owner();
	join_task(&waiter);
}

TEST(signal_is_handled_and_the_wait_resumes)
{
	CHECK_QUIET(interrupt_waiter);
}

static void message_until_cancelled(void)
{
	message_class();
	pthread_testcancel();
}

static void cancel_waiter(void)
{
	start_waiter(message_until_cancelled);
	pthread_cancel(waiter.thread);
	release_owner();
	join_task(&waiter);
	CHECK(!waiter.finished);
	message_subclass();
}

TEST(cancelled_waiter_harms_nobody)
{
	CHECK_QUIET(cancel_waiter);
}

static void (*kill_owner)(void);

static void message_survivor(void)
{
	CHECK_EQ([Slow class], objc_getClass("Slow"));
	CHECK_EQ([SlowChild class], objc_getClass("SlowChild"));
}

static void outlive_owner(void)
{
	on_entry = warm_every_cache;
	start_waiter(message_survivor);
	kill_owner();
	join_task(&waiter);
	join_task(&owner);
	CHECK(!owner.finished);
	message_survivor();
	CHECK_EQ(initializations, 1);
}

static void check_owner_dies(void (*how)(void), void (*body)(void))
{
	struct child child;

	kill_owner = how;
	child = run_child(body);
	CHECK_EQ(child.signal, 0);
	CHECK_EQ(child.status, 0);
}

static void exit_thread(void)
{
	pthread_exit(NULL);
}

static void vanish(void)
{
	syscall(SYS_exit, 0);
}

static void make_owner_exit(void)
{
	on_release = exit_thread;
	released = true;
}

static void make_owner_vanish(void)
{
	on_release = vanish;
	released = true;
}

static void cancel_owner(void)
{
	pthread_cancel(owner.thread);
}

TEST(owner_calls_pthread_exit)
{
	check_owner_dies(make_owner_exit, outlive_owner);
}

TEST(owner_is_cancelled)
{
	check_owner_dies(cancel_owner, outlive_owner);
}

TEST(owner_dies_without_unwinding)
{
	check_owner_dies(make_owner_vanish, outlive_owner);
}

static void arrive_after_owner(void)
{
	start_owner();
	kill_owner();
	join_task(&owner);
	/* A new thread is likely to get the dead one's stack and TLS. */
	run_task(message_survivor);
	message_survivor();
}

TEST(owner_died_before_anyone_waited)
{
	check_owner_dies(make_owner_exit, arrive_after_owner);
	check_owner_dies(make_owner_vanish, arrive_after_owner);
}

static void fork_after_owner(void)
{
	start_owner();
	kill_owner();
	join_task(&owner);
	CHECK_QUIET(message_survivor);
}

TEST(owner_died_before_a_fork)
{
	check_owner_dies(make_owner_vanish, fork_after_owner);
}

#define MAX_RING 3

static Class ring[MAX_RING];
static int ring_size;
static atomic_int next_in_ring;
static pthread_barrier_t all_initializing;

static long initialize_ring_member(id self, SEL sel)
{
	int position = 0;

	while (ring[position] != (Class)self)
		position++;
	initializations++;
	pthread_barrier_wait(&all_initializing);
	for (int warm = 0; warm < 3; warm++)
		CHECK([ring[(position + 1) % ring_size] new]);
	return 0;
}

static void enter_ring(void)
{
	[ring[next_in_ring++] class];
}

static void close_ring(void)
{
	static const char *const names[] = { "Rock", "Paper", "Scissors" };
	struct task tasks[MAX_RING];

	pthread_barrier_init(&all_initializing, NULL, ring_size);
	for (int i = 0; i < ring_size; i++) {
		ring[i] = objc_allocateClassPair([Root class], names[i], 0);
		add_method(metaclass(ring[i]), @selector(initialize),
			   initialize_ring_member);
		objc_registerClassPair(ring[i]);
	}
	for (int i = 0; i < ring_size; i++)
		start_task(&tasks[i], enter_ring);
	for (int i = 0; i < ring_size; i++)
		join_task(&tasks[i]);
	CHECK_EQ(initializations, ring_size);
}

TEST(cycle_between_threads_warns_once_and_ends)
{
	/* Timing decides whether a lookup or a wait is first to see it. */
	for (int round = 0; round < 10; round++) {
		ring_size = 2;
		CHECK_WARNS(close_ring, "Rock", "Paper");
		ring_size = 3;
		CHECK_WARNS(close_ring, "Rock", "Paper", "Scissors");
	}
}

static void message_ring(void)
{
	[ring[0] class];
}

static long pass_slow_in_a_cycle(id self, SEL sel)
{
	on_entry = message_ring;
	start_task(&owner, message_class);
	while (!initializations)
		usleep(500);
	CHECK(task_blocks(&owner));
	CHECK(![Slow value]);
	return 0;
}

static void leave_a_cycle_first(void)
{
	struct task third;

	ring[0] = fresh_class([Root class]);
	add_method(metaclass(ring[0]), @selector(initialize),
		   pass_slow_in_a_cycle);
	message_ring();
	start_task(&third, message_class);
	CHECK(task_blocks(&third));
	release_owner();
	join_task(&third);
}

TEST(class_passed_in_a_cycle_stays_closed_to_others)
{
	CHECK_WARNS(leave_a_cycle_first, "Slow");
}

static long initialize_through_slow(id self, SEL sel)
{
	message_class();
	return 0;
}

static void wait_in_a_chain(void)
{
	struct task last;

	ring[0] = fresh_class([Root class]);
	add_method(metaclass(ring[0]), @selector(initialize),
		   initialize_through_slow);
	start_waiter(message_ring);
	start_task(&last, message_ring);
	CHECK(task_blocks(&last));
	release_owner();
	join_task(&waiter);
	join_task(&last);
}

TEST(chain_of_waits_is_no_cycle)
{
	CHECK_QUIET(wait_in_a_chain);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
