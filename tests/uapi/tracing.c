// SPDX-License-Identifier: MIT
/* KOBJC_IOC_TRACE, and the file that it returns. */

#include <poll.h>
#include <pthread.h>
#include <sched.h>

#include "bulk.h"
#include "snapshot.h"
#include "system.h"
#include "world.h"

#define MESSAGE KOBJC_LOOKUP_INITIALIZE

static struct call trace_call(const char *cls, const char *sel)
{
	return CALL(TRACE, trace, .class_name = ADDRESS(cls),
		    .selector_name = ADDRESS(sel),
		    .buffer_size = KOBJC_MIN_TRACE_BUFFER);
}

static int start_trace(const char *cls, const char *sel)
{
	int fd = send_call(trace_call(cls, sel));

	REQUIRE(fd > 0 && !fcntl(fd, F_SETFL, O_NONBLOCK));
	return fd;
}

/* Each message as "-Class selector ", with a "?" if it had no method. */
static const char *take_messages(int fd)
{
	static _Alignas(__u64) char bytes[4096];
	static char text[4096];
	ssize_t size = read(fd, bytes, sizeof(bytes));
	const struct kobjc_message_record *message;
	char *end = text;

	*end = '\0';
	for (ssize_t at = 0; at < size; at += message->record.size) {
		const char *cls, *sel, *rest;

		message = (void *)(bytes + at);
		cls = bytes + at + message->record.text;
		sel = cls + strlen(cls) + 1;
		CHECK_EQ(message->record.kind, KOBJC_RECORD_MESSAGE);
		CHECK_EQ(message->thread, gettid());
		for (rest = sel + strlen(sel);
		     rest < bytes + at + message->record.size; rest++)
			CHECK(!*rest);
		end += sprintf(end, "%c%s %s%s ",
			       message->flags & KOBJC_MESSAGE_META ? '+' : '-',
			       cls, sel,
			       message->flags & KOBJC_MESSAGE_NO_METHOD ? "?" :
									  "");
	}
	return text;
}

/* What the table in the last reply has for the selector in it. */
static __u64 cached(void)
{
	const struct kobjc_table *table = POINTER(reply.lookup.table);

	for (size_t i = 0; i <= table->mask / sizeof(*table->buckets); i++)
		if (table->buckets[i].selector == reply.lookup.selector)
			return table->buckets[i].imp;
	return MISS_IMP;
}

static short events_of(int fd)
{
	struct pollfd watched = { fd, POLLIN, 0 };

	poll(&watched, 1, 0);
	return watched.revents;
}

TEST(only_what_is_chosen_leaves_the_tables)
{
	int fd;

	start_world();
	check_world();
	fd = start_trace("Leaf", "value");
	CHECK_EQ(events_of(fd), 0);

	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	CHECK_EQ(reply.header.status, KOBJC_STATUS_TRACED);
	CHECK_EQ(cached(), MISS_IMP);
	CHECK_EQ(imp_of(LEAF, "other"), BASE_OTHER);
	CHECK_EQ(reply.header.status, 0);
	CHECK_EQ(cached(), BASE_OTHER);
	CHECK_EQ(imp_of(BASE, "value"), BASE_VALUE);
	CHECK_EQ(cached(), BASE_VALUE);
	CHECK_EQ(imp_of(META(LEAF), "value"), FORWARD_IMP);
	CHECK_EQ(cached(), MISS_IMP);
	CHECK_EQ(events_of(fd), POLLIN);
	CHECK_STR(take_messages(fd), "-Leaf value +Leaf value? ");

	close(fd);
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	CHECK_EQ(cached(), LEAF_VALUE);
	stop_world();
}

TEST(a_traced_send_takes_no_lock)
{
	long locked;
	int fd;

	start_world();
	fd = start_trace(NULL, NULL);
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	locked = count_of("locked-lookups");
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	CHECK_EQ(count_of("locked-lookups"), locked);
	CHECK_STR(take_messages(fd), "-Leaf value -Leaf value ");
	close(fd);
	stop_world();
}

TEST(only_the_end_of_a_send_is_recorded)
{
	const __u32 questions[] = { 0, MESSAGE | KOBJC_LOOKUP_QUESTION,
				    MESSAGE | KOBJC_LOOKUP_METHOD,
				    MESSAGE | KOBJC_LOOKUP_OWN };
	int fd;

	start_world();
	fd = start_trace(NULL, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(questions); i++)
		CHECK_ERROR(lookup_call(LEAF, "value", questions[i]), 0);
	CHECK_ERROR(lookup_call(SLOW, "value", MESSAGE), 0);
	CHECK_EQ(reply.lookup.action, KOBJC_ACTION_INITIALIZE);
	CHECK_STR(take_messages(fd), "");

	reply.lookup.initialized = SLOW;
	CHECK_ERROR(reply, 0);
	CHECK_STR(take_messages(fd), "-Slow value? ");
	close(fd);
	stop_world();
}

static __u32 action_after_resolver(struct call send)
{
	send.lookup.resolvers_tried = KOBJC_RESOLVERS_ALL;
	CHECK_ERROR(send, 0);
	return reply.lookup.action;
}

static __u32 first_action(struct call send)
{
	CHECK_ERROR(send, 0);
	return reply.lookup.action;
}

static void add_method(__u64 cls, const char *name, __u64 method)
{
	CHECK_ERROR(CALL(ADD_METHOD, add_method, .cls = cls,
			 .selector = selector(name), .imp = NEW_IMP,
			 .method = method),
		    0);
}

TEST(a_resolver_is_asked_once_as_without_a_trace)
{
	struct call send;
	int fd;

	start_world();
	add_method(META(BASE), "resolveInstanceMethod:", NEW_METHOD + PAGE);
	send = lookup_call(LEAF, "absent", MESSAGE | KOBJC_LOOKUP_RESOLVE);
	fd = start_trace(NULL, NULL);

	for (int round = 0; round < 2; round++) {
		CHECK_EQ(first_action(send), KOBJC_ACTION_RESOLVE);
		CHECK_EQ(action_after_resolver(send), KOBJC_ACTION_FORWARD);
		CHECK_EQ(first_action(send), KOBJC_ACTION_FORWARD);
		CHECK_EQ(cached(), MISS_IMP);
		CHECK_STR(take_messages(fd), "-Leaf absent? -Leaf absent? ");
		/* A class that gains a method asks its resolver again. */
		if (!round)
			add_method(BASE, "gained", NEW_METHOD + 2 * PAGE);
	}

	close(fd);
	CHECK_EQ(first_action(send), KOBJC_ACTION_FORWARD);
	CHECK_EQ(cached(), FORWARD_IMP);
	stop_world();
}

TEST(a_duplicate_of_a_chosen_class_has_its_ancestors)
{
	int fd;

	start_world();
	fd = start_trace("Base", NULL);
	CHECK_ERROR(CALL(DUPLICATE, duplicate, .original = LEAF, .cls = FRESH,
			 .name = ADDRESS("Copy")),
		    0);
	CHECK_EQ(imp_of(FRESH, "other"), BASE_OTHER);
	CHECK_STR(take_messages(fd), "-Copy other ");
	close(fd);
	stop_world();
}

/* Reads in pieces that end inside records. */
TEST(each_message_is_recorded_or_counted)
{
	static _Alignas(__u64) char bytes[4 * KOBJC_MIN_TRACE_BUFFER];
	long sent = 0, kept = 0, lost = 0, losses = 0;
	const struct kobjc_loss_record *loss;
	ssize_t size = 0, got;
	struct call send;
	int fd;

	start_world();
	send = lookup_call(LEAF, "value", MESSAGE);
	fd = start_trace(NULL, NULL);
	for (int round = 0; round < 2; round++) {
		for (int i = 0; i < 600; i++, sent++)
			REQUIRE(!send_call(send));
		size += read(fd, bytes + size, 1001);
	}
	CHECK(!ioctl(fd, KOBJC_IOC_STOP_TRACE));
	REQUIRE(!send_call(send));
	while ((got = read(fd, bytes + size, 333)) > 0)
		size += got;
	CHECK_EQ(got, 0);

	for (ssize_t at = 0; at < size; at += loss->record.size) {
		loss = (void *)(bytes + at);
		kept += loss->record.kind == KOBJC_RECORD_MESSAGE;
		losses += loss->record.kind == KOBJC_RECORD_LOSS;
		if (loss->record.kind == KOBJC_RECORD_LOSS)
			lost += loss->count;
	}
	CHECK_EQ(losses, 2);
	CHECK_EQ(kept + lost, sent);
	close(fd);
	stop_world();
}

TEST(one_tracer_at_a_time)
{
	int first, second;

	start_world();
	first = start_trace(NULL, NULL);
	CHECK_ERROR(trace_call("Other", NULL), EBUSY);
	CHECK(!ioctl(first, KOBJC_IOC_STOP_TRACE));
	second = start_trace("Leaf", NULL);

	/* The first has no more say. */
	close(first);
	CHECK_EQ(imp_of(BASE, "value"), BASE_VALUE);
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	CHECK_STR(take_messages(second), "-Leaf value ");
	close(second);
	stop_world();
}

TEST(a_trace_outlives_its_runtime_and_does_not_keep_it)
{
	char byte;
	int fd;

	start_world();
	fd = start_trace(NULL, NULL);
	CHECK(read(fd, &byte, 1) < 0 && errno == EAGAIN);
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	stop_world();

	CHECK_EQ(events_of(fd), POLLIN | POLLHUP);
	CHECK_STR(take_messages(fd), "-Leaf value ");
	CHECK_EQ(read(fd, &byte, 1), 0);
	CHECK(!ioctl(fd, KOBJC_IOC_STOP_TRACE));
	close(fd);
}

static int shared_trace;

static void read_one_message(void)
{
	char bytes[4096];

	CHECK(read(shared_trace, bytes, sizeof(bytes)) > 0);
	CHECK_EQ(read(shared_trace, bytes, sizeof(bytes)), 0);
}

TEST(a_read_waits_for_a_message_and_for_the_end)
{
	pid_t reader;

	start_world();
	shared_trace = send_call(trace_call(NULL, NULL));
	reader = spawn(read_one_message);
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	AWAIT(!events_of(shared_trace));
	CHECK(!ioctl(shared_trace, KOBJC_IOC_STOP_TRACE));
	CHECK_EQ(reap(reader), 0);
	close(shared_trace);
	stop_world();
}

static bool senders_may_end;

static void *send_until_the_end(void *send)
{
	while (!__atomic_load_n(&senders_may_end, __ATOMIC_RELAXED))
		REQUIRE(!send_call(*(struct call *)send) &&
			reply.lookup.imp == LEAF_VALUE);
	return NULL;
}

static void *close_trace(void *fd)
{
	close(*(int *)fd);
	return NULL;
}

TEST(traces_come_and_go_while_threads_send_and_runtimes_end)
{
	for (int round = 0; round < 4; round++) {
		pthread_t sender, closer;
		struct call send;
		int fd;

		start_world();
		send = lookup_call(LEAF, "value", MESSAGE);
		senders_may_end = false;
		REQUIRE(!pthread_create(&sender, NULL, send_until_the_end,
					&send));
		for (long i = scaled(500); i; i--) {
			fd = start_trace("Base", NULL);
			CHECK_ERROR(send, 0);
			CHECK_EQ(cached(), MISS_IMP);
			sched_yield();
			close(fd);
		}
		fd = start_trace(NULL, NULL);
		__atomic_store_n(&senders_may_end, true, __ATOMIC_RELAXED);
		pthread_join(sender, NULL);

		REQUIRE(!pthread_create(&closer, NULL, close_trace, &fd));
		stop_world();
		pthread_join(closer, NULL);
	}
}

TEST(bad_requests)
{
	const __u32 sizes[] = { 0, KOBJC_MIN_TRACE_BUFFER / 2,
				3 * KOBJC_MIN_TRACE_BUFFER,
				2 * KOBJC_MAX_TRACE_BUFFER };
	char *nowhere = map_pages(PAGE, PROT_NONE, MAP_PRIVATE);
	int fd;

	start_world();
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		REFUSED(CALL(TRACE, trace, .buffer_size = sizes[i]), EINVAL, 0);
	REFUSED(trace_call(nowhere, NULL), EFAULT, ADDRESS(nowhere));
	REFUSED(trace_call("Leaf", nowhere), EFAULT, ADDRESS(nowhere));
	REFUSED(trace_call("[a-z]*", NULL), EINVAL, 0);
	REFUSED(trace_call(NULL, "a\n\\\\["), EINVAL, 0);
	CHECK_ERROR(trace_call(NULL, long_name(4097, 0)), E2BIG);
	CHECK_EQ(reply.header.limit, KOBJC_LIMIT_NAME);

	fd = start_trace(NULL, NULL);
	CHECK(ioctl(fd, KOBJC_IOC_ABI_VERSION) < 0 && errno == ENOTTY);
	CHECK(ioctl(runtime.fd, KOBJC_IOC_STOP_TRACE) < 0 && errno == ENOTTY);
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	CHECK(read(fd, nowhere, 1) < 0 && errno == EFAULT);
	close(fd);
	stop_world();
}
