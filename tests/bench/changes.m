// SPDX-License-Identifier: MIT
/* Changing methods, and waiting for a class. */
#include "changes.h"
#include "methods.h"
#include "sample.h"
#include "tasks.h"

#include <time.h>

#define ROUNDS 40
#define BATCH 20
#define ADDITIONS 16000
#define WAITERS 1500

static long replacement(id self, SEL selector, long sum)
{
	return -sum;
}

static int by_value(const void *a, const void *b)
{
	const double *first = a, *second = b;

	return (*first > *second) - (*first < *second);
}

/* Prints the median time of a call of @step, which gets the numbers from @first. */
static void time_steps(const char *figure, void (*step)(int), int first,
		       int batch)
{
	double times[ROUNDS];

	for (int i = 0; i < ROUNDS; i++) {
		double start = nanoseconds();

		for (int j = 0; j < batch; j++)
			step(first++);
		times[i] = (nanoseconds() - start) / batch;
	}
	qsort(times, ROUNDS, sizeof(*times), by_value);
	printf("%s %f\n", figure, times[ROUNDS >> 1]);
}

static Method method;
static IMP imps[2];

static void set_imp(int number)
{
	method_setImplementation(method, imps[number % 2]);
}

static void set_imp_and_send(int number)
{
	long sum = 0;

	set_imp(number);
	for (long i = 0; i < object_count; i++)
		sum += [objects[i] FIRST_METHOD:1];
	REQUIRE(sum == (number % 2 ? 2 : -1) * object_count);
}

/* An even number of changes leaves the method as it was. */
static void time_imp(const char *figure, const char *cls, SEL selector,
		     void (*step)(int), int batch)
{
	method = class_getInstanceMethod(objc_getClass(cls), selector);
	imps[0] = (IMP)(void *)replacement;
	imps[1] = method_getImplementation(method);
	time_steps(figure, step, 0, batch);
	REQUIRE(method_getImplementation(method) == imps[1]);
}

void time_setting_imps(void)
{
	SEL leaf = sel_registerName("c3m0");

	REQUIRE(class_respondsToSelector(objc_getClass("C3"), leaf));
	time_imp("leaf", "C3", leaf, set_imp, BATCH);
	time_imp("unsent", "Root", sel_registerName("neverSent"), set_imp,
		 BATCH);
	time_imp("root", "Root", @selector(FIRST_METHOD:), set_imp, 1);
	time_imp("root-sends", "Root", @selector(FIRST_METHOD:),
		 set_imp_and_send, 1);
}

static SEL selectors[ADDITIONS + ROUNDS * BATCH];
static Class growing;

static void add(int number)
{
	REQUIRE(class_addMethod(growing, selectors[number],
				(IMP)(void *)replacement, "q24@0:8q16"));
}

/* No selector is looked up twice, so no answer is remembered. */
static void find(int number)
{
	REQUIRE(class_getInstanceMethod(growing, selectors[number]));
}

void time_additions(void)
{
	const int sample = ROUNDS * BATCH;
	char name[32];

	growing = objc_getClass("C3");
	for (int i = 0; i < ADDITIONS + sample; i++) {
		snprintf(name, sizeof(name), "added%d:", i);
		selectors[i] = sel_registerName(name);
	}

	time_steps("add-first", add, 0, BATCH);
	time_steps("find-first", find, 0, BATCH);
	for (int i = sample; i < ADDITIONS; i++)
		add(i);
	time_steps("add-last", add, ADDITIONS, BATCH);
	time_steps("find-last", find, sample, BATCH);
}

@interface Slow : Root
@end

static struct task waiters[WAITERS];

static void wait_for_slow(void)
{
	REQUIRE([Slow new]);
}

static double cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

@implementation Slow
+ (void)initialize
{
	double start, busy;

	for (int i = 0; i < WAITERS; i++)
		start_task(&waiters[i], wait_for_slow);
	REQUIRE(task_blocks(&waiters[WAITERS - 1]));
	sleep(1);

	start = nanoseconds();
	busy = cpu_nanoseconds();
	sleep(2);
	busy = cpu_nanoseconds() - busy;
	printf("busy %f\n", 100 * busy / (nanoseconds() - start));
}
@end

void time_waiters(void)
{
	wait_for_slow();
	for (int i = 0; i < WAITERS; i++)
		join_task(&waiters[i]);
}
