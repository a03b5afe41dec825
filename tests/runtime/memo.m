// SPDX-License-Identifier: MIT
/* Answers that the library remembers, while they grow, expire and race. */

#include "interpose.h"
#include "root.h"
#include "tasks.h"

#define NAMES 5000
#define ROUNDS 60

EMPTY_CLASS(Steady, Root)

/* Of every length up to 70 bytes, so that keys end anywhere in a word. */
static const char *name_of(char *name, int number)
{
	sprintf(name, "%0*d", number % 70 + 1, number);
	return name;
}

TEST(every_answer_is_kept_while_the_table_grows)
{
	long entries = 0;
	char name[80];

	for (int pass = 0; pass < 2; pass++) {
		entries = kernel_entries();
		for (int i = 0; i < NAMES; i++) {
			name_of(name, i);
			CHECK_STR(sel_getName(sel_registerName(name)), name);
			CHECK(!objc_getClass(name));
		}
	}
	CHECK_EQ(kernel_entries(), entries);
}

TEST(a_name_may_be_longer_than_the_first_table)
{
	static char name[4096];
	long entries;

	fresh_class([Root class]);
	memset(name, 'n', sizeof(name) - 1);
	CHECK(!objc_getClass(name));
	entries = kernel_entries();
	CHECK(!objc_getClass(name));
	CHECK_EQ(kernel_entries(), entries);
}

static atomic_bool is_over;

/* Each round outgrows the first tables, and then makes them out of date. */
static void churn(void)
{
	char name[80];

	for (int round = 0; round < ROUNDS; round++) {
		Class cls = objc_allocateClassPair([Root class], "Brief", 0);

		objc_registerClassPair(cls);
		CHECK_EQ(objc_getClass("Brief"), cls);
		for (int i = 0; i < 150; i++)
			CHECK(!objc_getClass(name_of(name, i)));
		objc_disposeClassPair(cls);
		CHECK(!objc_getClass("Brief"));
	}
	is_over = true;
}

TEST(a_reader_never_gets_the_answer_to_another_question)
{
	Class steady = [Steady class], root = [Root class];
	struct task task;

	start_task(&task, churn);
	while (!is_over && CHECK_EQ(objc_getClass("Steady"), steady) &&
	       CHECK_EQ(objc_getClass("Root"), root))
		continue;
	join_task(&task);
}

static Method method;

/* A question about another method takes the memo to the new generation. */
static void overtake(void)
{
	method_setImplementation(method, (IMP)return_2);
	CHECK(method_getImplementation(
		class_getClassMethod([Root class], @selector(new))));
	event("overtaken");
}

TEST(an_answer_that_a_change_has_overtaken_is_not_kept)
{
	add_method([Steady class], @selector(other), return_1);
	method = class_getInstanceMethod([Steady class], @selector(other));
	after(KOBJC_IOC_METHOD_IMP, overtake);
	CHECK_EQ(method_getImplementation(method), return_1);
	CHECK_EVENTS("overtaken");
	CHECK_EQ(method_getImplementation(method), return_2);
}

TEST(a_change_counts_though_the_journal_has_lost_it)
{
	Class cls = fresh_class([Root class]);

	add_method(cls, @selector(value), return_1);
	method = class_getInstanceMethod(cls, @selector(value));
	CHECK_EQ(method_getImplementation(method), return_1);
	method_setImplementation(method, (IMP)return_2);
	for (int i = 0; i < KOBJC_JOURNAL_SIZE; i++)
		class_setVersion(cls, i);
	CHECK_EQ(method_getImplementation(method), return_2);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
