// SPDX-License-Identifier: MIT
/*
 * A signal handler sends to, and asks about, initialized classes while its thread
 * is in the middle of the runtime and of malloc().
 */

#include <sys/time.h>

#include "../runtime/check.h"
#include "root.h"

#define JOBS 300

EMPTY_CLASS(Job, Root);

static id jobs[JOBS];
static SEL absent[JOBS], too_long;
static volatile sig_atomic_t told, right;

static const char *own_name(id self, SEL sel)
{
	return "own";
}

static void tick(int signal)
{
	Class cls;

	if (told == JOBS)
		return;
	cls = object_getClass(jobs[told]);
	right += !class_respondsToSelector(cls, absent[told]) &&
		 !class_respondsToSelector(cls, too_long) &&
		 !class_getInstanceMethod(cls, absent[told]) &&
		 class_getInstanceMethod(cls, @selector(name)) &&
		 !strcmp([jobs[told] name], "own") &&
		 !strcmp([Job name], "Root") &&
		 class_getSuperclass(cls) == CLASS(Job);
	told++;
}

static Class make_class(int number)
{
	char name[32];
	Class cls;

	snprintf(name, sizeof(name), "Job%d", number);
	cls = objc_allocateClassPair(CLASS(Job), name, 0);
	class_addMethod(cls, @selector(name), AS_IMP(own_name), "r*@:");
	class_addMethod(cls, sel_registerName(name), AS_IMP(own_name), "r*@:");
	objc_registerClassPair(cls);
	return cls;
}

static void *idle(void *unused)
{
	pause();
	return NULL;
}

TEST(a_handler_takes_no_lock)
{
	const struct itimerval often = { { 0, 1000 }, { 0, 1000 } };
	static char name[5000];
	sigset_t all, previous;
	pthread_t thread;
	int made = 0;

	too_long = sel_registerName(memset(name, 'n', sizeof(name) - 1));
	for (; made < JOBS; made++) {
		jobs[made] = [make_class(made) new];
		snprintf(name, sizeof(name), "absent%d", made);
		absent[made] = sel_registerName(name);
	}

	/* With a second thread, glibc's locks are real. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	REQUIRE(!pthread_create(&thread, NULL, idle, NULL));
	pthread_sigmask(SIG_SETMASK, &previous, NULL);

	sigaction(SIGALRM,
		  &(struct sigaction){ .sa_handler = tick,
				       .sa_flags = SA_RESTART },
		  NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	while (told < JOBS)
		[make_class(made++) new];
	CHECK_EQ(right, JOBS);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
