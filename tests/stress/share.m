// SPDX-License-Identifier: MIT
/*
 * Workers share a runtime, and their threads miss in it and grow its tables.
 * Each worker then changes a method, and so moves to a copy under its threads.
 * The other races would end the sharing at once, so this one runs in a child.
 */
#include <sched.h>

#include "stress.h"

#define WORKERS 3
#define SENDERS 2
#define CLASSES 8
#define METHODS 96
/* What -value returns until a worker gives it a later number of its own. */
#define FIRST_VALUE 100
#define MAX_SHARED_SENDS 300
#define PRIVATE_SENDS 100

static Class parent;
static id objects[CLASSES];
static SEL selectors[METHODS];

/* These are each worker's own. */
static long own_value;
static atomic_long epoch, sends;
static atomic_bool stopped;

static void set_up(void)
{
	parent = new_class([Root class]);
	for (int i = 0; i < METHODS; i++) {
		selectors[i] = numbered_selector(i);
		class_addMethod(parent, selectors[i], numbered_imp(i),
				LONG_METHOD);
	}
	class_addMethod(parent, @selector(value), numbered_imp(FIRST_VALUE),
			LONG_METHOD);
	objects[0] = [new_class(parent) new];
}

static void send_to(id object)
{
	static const atomic_long never;
	unsigned int which = below(METHODS);
	long start = epoch, answer = send_somehow(object, @selector(value));

	if (!(answer == FIRST_VALUE && start < 2) &&
	    !(answer == own_value && epoch > 0))
		fail(&share_race, "worker %ld ran method %ld at epoch %ld",
		     own_value, answer, start);
	expect_current(&share_race, &never, object, selectors[which], which,
		       NUMBERED_IMPS);
}

static void *keep_sending(void *seed)
{
	void *page =
		(void *)((uintptr_t)sel_getName(selectors[0]) & -getpagesize());

	seed_thread((uintptr_t)seed);
	while (!stopped) {
		send_to(objects[below(CLASSES)]);
		sends++;
		/* A fault may then meet the move. */
		if (!below(4))
			REQUIRE(!madvise(page, getpagesize(), MADV_DONTNEED));
	}
	return NULL;
}

static void await_sends(long count)
{
	for (long end = sends + count; sends < end;)
		sched_yield();
}

static void run_worker(long number)
{
	pthread_t threads[SENDERS];

	own_value = FIRST_VALUE + 1 + number;
	for (int i = 0; i < SENDERS; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, keep_sending,
					(void *)(uintptr_t)below(-1U)));

	await_sends(below(MAX_SHARED_SENDS));
	epoch++;
	class_replaceMethod(parent, @selector(value), numbered_imp(own_value),
			    LONG_METHOD);
	epoch++;
	await_sends(PRIVATE_SENDS);

	stopped = true;
	for (int i = 0; i < SENDERS; i++)
		REQUIRE(!pthread_join(threads[i], NULL));
}

static pid_t start(void (*body)(long number), long number)
{
	unsigned long seed = below(-1U);
	pid_t child = fork();

	REQUIRE(child >= 0);
	if (!child) {
		seed_thread(seed);
		body(number);
		_exit(0);
	}
	return child;
}

static void finish(pid_t child)
{
	int status;

	REQUIRE(waitpid(child, &status, 0) == child);
	if (status)
		fail(&share_race, "a child ended with wait status %#x", status);
}

/* The process that forks the workers is the last of them. */
static void run_workers(long unused)
{
	pid_t children[WORKERS - 1];

	for (int i = 0; i < CLASSES; i++)
		objects[i] = [new_class(parent) new];
	for (int i = 0; i < WORKERS - 1; i++)
		children[i] = start(run_worker, i);
	run_worker(WORKERS - 1);
	for (int i = 0; i < WORKERS - 1; i++)
		finish(children[i]);
}

static void change(long number)
{
	finish(start(run_workers, 0));
}

static void observe(void)
{
	send_to(objects[0]);
}

struct race share_race = {
	.name = "share",
	.set_up = set_up,
	.change = change,
	.observe = observe,
	.max_rest = 200,
};
