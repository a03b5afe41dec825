// SPDX-License-Identifier: MIT
/* Reports of +load and +initialize calls that the thread was not given. */

#include "snapshot.h"
#include "system.h"
#include "tasks.h"
#include "world.h"

static struct call report_call(__u64 cls)
{
	return CALL(LOOKUP, lookup, .initialized = cls);
}

static struct call message_call(void)
{
	return lookup_call(SLOW, "value", KOBJC_LOOKUP_INITIALIZE);
}

static void begin_initialize(void)
{
	CHECK_ERROR(message_call(), 0);
	CHECK_EQ(reply.lookup.action, KOBJC_ACTION_INITIALIZE);
	CHECK_EQ(reply.lookup.imp, SLOW_INITIALIZE);
}

static void end_initialize(void)
{
	CHECK_ERROR(report_call(SLOW), 0);
	CHECK_EQ(imp_of(SLOW, "value"), FORWARD_IMP);
}

TEST(initialize_was_never_handed_out)
{
	const __u64 classes[] = { SLOW, META(SLOW), LAZY, STRAY, UNKNOWN };

	start_world();
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		REFUSED(report_call(classes[i]), ESRCH, classes[i]);
		CHECK_EQ(reply.lookup.initialized, classes[i]);
	}

	begin_initialize();
	REFUSED(report_call(META(SLOW)), ESRCH, META(SLOW));
	REFUSED(report_call(ROOT), ESRCH, ROOT);
	end_initialize();
	REFUSED(report_call(SLOW), ESRCH, SLOW);
	stop_world();
}

static void report_for_another_thread(void)
{
	REFUSED(report_call(SLOW), ESRCH, SLOW);
	CHECK_ERROR(message_call(), 0);
	CHECK_EQ(reply.lookup.action, KOBJC_ACTION_WAIT);
	CHECK_EQ(reply.lookup.table | reply.lookup.offers[0].table, 0);
}

TEST(initialize_was_handed_to_another_thread)
{
	start_world();
	begin_initialize();
	run_task(report_for_another_thread);
	end_initialize();
	stop_world();
}

TEST(report_stands_when_the_rest_is_refused)
{
	start_world();
	begin_initialize();
	CHECK_ERROR(CALL(LOOKUP, lookup, .initialized = SLOW, .cls = SLOW),
		    ENOMSG);
	CHECK_EQ(reply.lookup.initialized, 0);
	REFUSED(report_call(SLOW), ESRCH, SLOW);
	CHECK_EQ(imp_of(SLOW, "value"), FORWARD_IMP);
	stop_world();
}

static void ignore(int signal)
{
}

static void wait_twice(void)
{
	CHECK_ERROR(CALL(WAIT, subject, .cls = SLOW), EINTR);
	CHECK_ERROR(CALL(WAIT, subject, .cls = SLOW), 0);
}

TEST(signal_interrupts_a_wait)
{
	const struct sigaction no_restart = { .sa_handler = ignore };
	struct task waiter;
	long entries;

	start_world();
	begin_initialize();
	REQUIRE(!sigaction(SIGUSR1, &no_restart, NULL));
	entries = count_of("entries");
	start_task(&waiter, wait_twice);
	AWAIT(count_of("entries") == entries + 1);
	REQUIRE(!pthread_kill(waiter.thread, SIGUSR1));
	AWAIT(count_of("entries") == entries + 2);
	CHECK(task_blocks(&waiter));
	end_initialize();
	join_task(&waiter);
	stop_world();
}

static int copy;
static __u64 copy_cookie;

static void clone_from_this_thread(void)
{
	copy = SEND(CLONE, clone);
	copy_cookie = reply.clone.cookie;
}

TEST(fork_left_the_call_behind)
{
	start_world();
	begin_initialize();
	CHECK_ERROR(CALL(LOAD, load, .image = APP_IMAGE), 0);
	run_task(clone_from_this_thread);
	adopt_runtime(copy, copy_cookie);

	REFUSED(message_call(), EOWNERDEAD, SLOW);
	REFUSED(report_call(SLOW), ESRCH, SLOW);
	REFUSED(CALL(LOAD, load), ESRCH, 0);
	check_world();
	stop_world();
}

static void report_load(void)
{
	REFUSED(CALL(LOAD, load), ESRCH, 0);
}

TEST(load_was_not_handed_to_this_thread)
{
	start_world();
	report_load();
	REFUSED(CALL(LOAD, load, .image = UNKNOWN), ENOENT, UNKNOWN);
	report_load();

	CHECK_ERROR(CALL(LOAD, load, .image = APP_IMAGE), 0);
	CHECK_EQ(reply.load.imp, EAGER_LOAD);
	run_task(report_load);

	CHECK_ERROR(CALL(LOAD, load), 0);
	CHECK_EQ(reply.load.imp, 0);
	report_load();
	stop_world();
}

TEST(load_waits_for_ivars_to_slide)
{
	struct call again;

	start_world();
	CHECK_ERROR(plugin_call(), 0);
	CHECK_ERROR(CALL(LOAD, load, .image = PLUGIN_IMAGE), EAGAIN);
	CHECK_EQ(reply.header.culprit, GUEST);
	CHECK_EQ(reply.load.imp, 0);
	again = reply;

	CHECK_ERROR(CALL(SLIDE, slide, .header.flags = KOBJC_SLIDE_ACKNOWLEDGE,
			 .cls = GUEST),
		    0);
	CHECK_ERROR(again, 0);
	CHECK_EQ(reply.load.imp, GUEST_LOAD);
	CHECK_ERROR(reply, 0);
	CHECK_EQ(reply.load.imp, PLUGIN_LOAD);
	stop_world();
}

static struct call chosen_load(__u32 flags, __u64 cls)
{
	return CALL(LOAD, load, .header.flags = flags, .cls = cls);
}

TEST(chosen_load_is_malformed_absent_or_taken)
{
	const __u32 both = KOBJC_LOAD_BEGIN | KOBJC_LOAD_END;

	start_world();
	REFUSED(chosen_load(both, EAGER), EINVAL, 0);
	for (__u32 flag = KOBJC_LOAD_BEGIN; flag & both; flag <<= 1)
		REFUSED(CALL(LOAD, load, .header.flags = flag, .cls = EAGER,
			     .image = APP_IMAGE),
			EINVAL, 0);
	REFUSED(chosen_load(KOBJC_LOAD_BEGIN, UNKNOWN), ENOENT, UNKNOWN);
	CHECK_ERROR(chosen_load(KOBJC_LOAD_BEGIN, LEAF), 0);
	CHECK_EQ(reply.load.imp, 0);

	CHECK_ERROR(chosen_load(KOBJC_LOAD_BEGIN, EAGER), 0);
	CHECK_EQ(reply.load.imp, EAGER_LOAD);
	CHECK_ERROR(chosen_load(KOBJC_LOAD_BEGIN, EAGER), 0);
	CHECK_EQ(reply.load.imp, 0);
	report_load();
	CHECK_ERROR(chosen_load(KOBJC_LOAD_END, EAGER), 0);
	CHECK_EQ(reply.load.imp, 0);
	stop_world();
}

TEST(chosen_load_waits_for_ivars_to_slide)
{
	start_world();
	CHECK_ERROR(plugin_call(), 0);
	REFUSED(chosen_load(KOBJC_LOAD_BEGIN, GUEST), EAGAIN, GUEST);
	CHECK_ERROR(chosen_load(KOBJC_LOAD_BEGIN, LEAF), 0);
	CHECK_EQ(reply.load.imp, PLUGIN_LOAD);

	SEND(SLIDE, slide, .header.flags = KOBJC_SLIDE_ACKNOWLEDGE,
	     .cls = GUEST);
	CHECK_ERROR(chosen_load(KOBJC_LOAD_BEGIN, GUEST), 0);
	CHECK_EQ(reply.load.imp, GUEST_LOAD);
	stop_world();
}
