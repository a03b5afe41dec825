// SPDX-License-Identifier: MIT
/* @synchronized. */
#include <objc/objc-sync.h>

#include "probe.h"
#include "tasks.h"

#define ROUNDS 100000

static id lock, other;
static long total;

static void take_and_leave(void)
{
	@synchronized(lock) {
		event("taken");
	}
}

TEST(locks_are_recursive_and_nil_is_none)
{
	lock = [NSObject new];
	other = [NSObject new];
	for (int i = 0; i < 1000; i++)
		CHECK_EQ(objc_sync_enter(lock), OBJC_SYNC_SUCCESS);
	for (int i = 0; i < 1000; i++)
		CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
	CHECK_EQ(objc_sync_enter(nil), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(nil), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(nil), OBJC_SYNC_SUCCESS);
}

TEST(a_lock_is_held_until_its_outermost_exit)
{
	pthread_t thread;

	@synchronized(lock) {
		@synchronized(lock) {
			thread = start_thread(take_and_leave);
		}
		usleep(20000);
		event("leaving");
	}
	join_thread(thread);
	CHECK_EVENTS("leaving taken");
}

static atomic_bool interrupted;

static void note_signal(int signal)
{
	interrupted = true;
}

static void wait_with_errno_set(void)
{
	errno = EDOM;
	@synchronized(lock) {
		CHECK_EQ(errno, EDOM);
	}
}

TEST(an_interrupted_wait_keeps_errno)
{
	const struct sigaction without_restart = { .sa_handler = note_signal };
	struct task waiter;

	sigaction(SIGUSR1, &without_restart, NULL);
	@synchronized(lock) {
		start_task(&waiter, wait_with_errno_set);
		CHECK(task_blocks(&waiter));
		pthread_kill(waiter.thread, SIGUSR1);
		await_flag(&interrupted);
	}
	join_task(&waiter);
}

TEST(locks_can_be_left_in_any_order)
{
	objc_sync_enter(lock);
	objc_sync_enter(other);
	CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
	join_thread(start_thread(take_and_leave));
	CHECK_EQ(objc_sync_exit(other), OBJC_SYNC_SUCCESS);
	CHECK_EVENTS("taken");
}

TEST(an_exception_releases_the_lock)
{
	@try {
		@synchronized(lock) {
			@throw other;
		}
	} @catch (id exception) {
		join_thread(start_thread(take_and_leave));
	}
	CHECK_EVENTS("taken");
}

static void enter_and_end(void)
{
	objc_sync_enter(lock);
}

static void exit_inside(void)
{
	@synchronized(lock) {
		pthread_exit(NULL);
	}
}

TEST(a_thread_that_ends_releases_its_locks)
{
	join_thread(start_thread(enter_and_end));
	join_thread(start_thread(exit_inside));
	take_and_leave();
	CHECK_EVENTS("taken");
}

static void hold_other(void)
{
	@synchronized(other) {
		pause_here();
	}
}

static void use_both_in_child(void)
{
	pthread_t thread = start_thread(take_and_leave);

	@synchronized(other) {
		usleep(20000);
		event("leaving");
	}
	CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
	join_thread(thread);
	CHECK_EVENTS("leaving taken");
}

TEST(a_child_keeps_its_own_locks_and_frees_those_of_lost_threads)
{
	pthread_t thread = start_paused(hold_other);

	CHECK_EQ(objc_sync_exit(other), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
	@synchronized(lock) {
		CHECK_QUIET(use_both_in_child);
	}
	resume_and_join(thread);
}

static void add_up(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		@synchronized(lock) {
			long seen = total;

			if (i % 1000 == 0)
				sched_yield();
			total = seen + 1;
		}
	}
}

TEST(three_threads_exclude_each_other)
{
	pthread_t third = start_thread(add_up);

	run_together(add_up, add_up);
	join_thread(third);
	CHECK_EQ(total, 3 * ROUNDS);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
