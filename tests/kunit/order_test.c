// SPDX-License-Identifier: GPL-2.0-only
/* The order of +load, and the +initialize state machine. */

#include <linux/iopoll.h>

#include "fake.h"

static void superclasses_then_classes_then_categories(struct kunit *test)
{
	fake_category("Early", "Leaf", "+load");
	fake_class("Leaf", "Plain", "+load");
	fake_class("Other", "Root", "+load");
	fake_class("Plain", "Root", "");
	fake_class("Root", NULL, "+load +initialize");
	fake_category("Late", "Root", "+load");
	fake_map();

	EXPECT_TEXT(
		fake_load("image0"),
		"Root+load(Root) Leaf+load(Leaf) Other+load(Other) Early+load(Leaf) Late+load(Root)");
	EXPECT_TEXT(fake_load("image0"), "");
	KUNIT_EXPECT_EQ(test, fake_record("Root")->initialize,
			KOBJC_INITIALIZE_UNSTARTED);
}

static void load_is_not_inherited(struct kunit *test)
{
	fake_class("Root", NULL, "+load");
	/* It stays on the non-lazy list. */
	fake_class("Sub", "Root", "+load")->meta_lists.method_count = 0;
	fake_map();

	EXPECT_TEXT(fake_load("image0"), "Root+load(Root)");
}

static void only_ancestors_are_pulled_from_other_images(struct kunit *test)
{
	fake_image("library");
	fake_class("Root", NULL, "+load");
	fake_class("Other", "Root", "+load");
	fake_image("program");
	fake_class("Sub", "Root", "+load");
	fake_map();

	EXPECT_TEXT(fake_load("program"), "Root+load(Root) Sub+load(Sub)");
	EXPECT_TEXT(fake_load("library"), "Other+load(Other)");
}

static void map_outer_and_inner(void)
{
	fake_image("outer");
	fake_class("Root", NULL, "+load");
	fake_category("First", "Root", "+load");
	fake_category("Second", "Root", "+load");
	fake_image("inner");
	fake_class("Inner", "Root", "+load");
	fake_map();
}

static void image_opened_by_a_class_precedes_categories(struct kunit *test)
{
	map_outer_and_inner();
	EXPECT_TEXT(fake_load_step("outer"), "Root+load(Root)");
	EXPECT_TEXT(fake_load_step("inner"), "");
	EXPECT_TEXT(fake_load(NULL),
		    "Inner+load(Inner) First+load(Root) Second+load(Root)");
}

static void image_opened_by_a_category_awaits_the_batch(struct kunit *test)
{
	map_outer_and_inner();
	fake_load_step("outer");
	EXPECT_TEXT(fake_load_step(NULL), "First+load(Root)");
	EXPECT_TEXT(fake_text(fake.reply.load.category), "First");
	EXPECT_TEXT(fake_text(fake.reply.load.selector), "load");
	EXPECT_TEXT(fake_load_step("inner"), "");
	EXPECT_TEXT(fake_load(NULL), "Second+load(Root) Inner+load(Inner)");
}

static void each_thread_has_its_own_queue(struct kunit *test)
{
	map_outer_and_inner();
	EXPECT_TEXT(fake_load_step("outer"), "Root+load(Root)");

	fake.thread = fake_thread_start();
	KUNIT_EXPECT_EQ(test, ASK(LOAD, load), -ESRCH);
	EXPECT_TEXT(fake_load("inner"), "Inner+load(Inner)");

	fake.thread = NULL;
	EXPECT_TEXT(fake_load(NULL), "First+load(Root) Second+load(Root)");
	KUNIT_EXPECT_EQ(test, ASK(LOAD, load), -ESRCH);
	EXPECT_REFUSAL(ASK(LOAD, load, .image = sym("none")), -ENOENT,
		       sym("none"));
}

static void dead_thread_leaves_nothing_behind(struct kunit *test)
{
	map_outer_and_inner();
	fake.thread = fake_thread_start();
	EXPECT_TEXT(fake_load_step("outer"), "Root+load(Root)");
	fake_thread_exit(fake.thread);

	EXPECT_TEXT(fake_load("inner"), "Inner+load(Inner)");
	KUNIT_EXPECT_TRUE(test, list_empty(&fake.rt->loaders));
	EXPECT_TEXT(fake_load("outer"), "");
}

static struct kunit_case load_cases[] = {
	KUNIT_CASE(superclasses_then_classes_then_categories),
	KUNIT_CASE(load_is_not_inherited),
	KUNIT_CASE(only_ancestors_are_pulled_from_other_images),
	KUNIT_CASE(image_opened_by_a_class_precedes_categories),
	KUNIT_CASE(image_opened_by_a_category_awaits_the_batch),
	KUNIT_CASE(each_thread_has_its_own_queue),
	KUNIT_CASE(dead_thread_leaves_nothing_behind),
	{}
};

FAKE_SUITE(load);

static void map_initializers(void)
{
	fake_class("Root", NULL, "-a +initialize");
	fake_class("Sub", "Root", "");
	fake_class("Apart", NULL, "-a +initialize");
	fake_map();
}

/* Leaves the thread inside the +initialize of @cls. */
static void enter_initialize(const char *cls)
{
	fake_step(cls, "-a", KOBJC_LOOKUP_INITIALIZE);
	KUNIT_ASSERT_EQ(fake.test, fake.reply.lookup.action,
			KOBJC_ACTION_INITIALIZE);
	KUNIT_ASSERT_EQ(fake.test, fake.reply.lookup.receiver, sym(cls));
	EXPECT_TEXT(fake_text(fake.reply.lookup.call_selector), "initialize");
}

static void superclass_first_inherited_again_and_once(struct kunit *test)
{
	fake_class("Root", NULL, "-a +initialize");
	fake_class("Sub", "Root", "");
	fake_class("Leaf", "Sub", "+initialize");
	fake_category("Extra", "Leaf", "+initialize");
	fake_map();

	EXPECT_SEND("Leaf", "+a", "Root-a");
	EXPECT_TEXT(
		fake_take_log(),
		"Root+initialize(Root) Root+initialize(Sub) Extra+initialize(Leaf)");

	fake_category("Late", "Sub", "+initialize");
	fake_map();
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Leaf", "-a", "Root-a");
	EXPECT_TEXT(fake_take_log(), "");
}

static void first_message_may_be_initialize_itself(struct kunit *test)
{
	map_initializers();
	EXPECT_SEND("Root", "+initialize", "Root+initialize");
	EXPECT_TEXT(fake_take_log(), "Root+initialize(Root)");
}

static void root_without_initialize_does_nothing(struct kunit *test)
{
	fake_class("Root", NULL, "-initialize");
	fake_map();

	EXPECT_SEND("Root", "+initialize", "(nop)");
	EXPECT_SEND("Root", "-initialize", "Root-initialize");
	EXPECT_TEXT(fake_take_log(), "");
}

static void others_wait_until_it_is_reported(struct kunit *test)
{
	struct fake_thread *other = fake_thread_start();

	map_initializers();
	enter_initialize("Root");
	EXPECT_SEND("Root", "-a", "Root-a");

	fake.thread = other;
	EXPECT_SEND("Root", "-a", "(wait)");
	EXPECT_SEND("Sub", "+a", "(wait)");
	EXPECT_SEND("Apart", "-a", "Apart-a");
	EXPECT_TEXT(fake_take_log(), "Apart+initialize(Apart)");

	fake.thread = NULL;
	fake_start_waiting(other, "Sub");
	/* Long enough for the waiter to look whether the owner has died. */
	KUNIT_EXPECT_EQ(test, fake_collect(other, HZ / 5), -ETIME);
	MUST(fake_report("Root"));
	MUST(fake_collect(other, FAKE_PATIENCE));

	fake.thread = other;
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_TEXT(fake_take_log(), "Root+initialize(Sub)");
}

/* Returns once @thread is the last of @count waiters. */
static void join_waiters(struct fake_thread *thread, const char *cls,
			 size_t count)
{
	size_t waiting;

	fake_post(thread, KOBJC_IOC_WAIT,
		  &(struct kobjc_subject){ .cls = sym(cls) });
	MUST(read_poll_timeout(list_count_nodes, waiting, waiting == count,
			       USEC_PER_MSEC, jiffies_to_usecs(FAKE_PATIENCE),
			       false, &fake.rt->waiters));
}

static void watch_for_a_dead_owner_passes_to_the_next(struct kunit *test)
{
	struct fake_thread *owner = fake_thread_start();
	struct fake_thread *first = fake_thread_start();
	struct fake_thread *second = fake_thread_start();

	map_initializers();
	fake.thread = owner;
	enter_initialize("Root");
	join_waiters(first, "Root", 1);
	join_waiters(second, "Root", 2);
	KUNIT_EXPECT_EQ(test, fake_collect(second, HZ / 20), -ETIME);

	fake_thread_signal(first);
	KUNIT_EXPECT_EQ(test, fake_collect(first, FAKE_PATIENCE), -ERESTARTSYS);
	fake_thread_exit(owner);
	MUST(fake_collect(second, FAKE_PATIENCE));
}

static void waiter_is_let_go_when_its_class_moves_away(struct kunit *test)
{
	struct fake_thread *other = fake_thread_start();

	map_initializers();
	MUST(fake_allocate("Elsewhere", NULL));
	MUST(fake_register("Elsewhere"));
	enter_initialize("Root");
	fake_realize("Sub");
	fake_start_waiting(other, "Sub");
	MUST(ASK(SET_SUPERCLASS, set_superclass, .cls = sym("Sub"),
		 .superclass = sym("Elsewhere")));
	MUST(fake_collect(other, FAKE_PATIENCE));
}

static void subclass_is_closed_until_superclass_is_done(struct kunit *test)
{
	struct fake_thread *other = fake_thread_start();

	map_initializers();
	enter_initialize("Root");
	EXPECT_SEND("Sub", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.table, 0);
	EXPECT_TEXT(fake_take_log(), "Root+initialize(Sub)");

	fake.thread = other;
	EXPECT_SEND("Sub", "-a", "(wait)");
	fake.thread = NULL;
	MUST(fake_report("Root"));
	fake.thread = other;
	EXPECT_SEND("Sub", "-a", "Root-a");
	KUNIT_EXPECT_NE(test, fake.reply.lookup.table, 0);
	EXPECT_TEXT(fake_take_log(), "");
}

static void only_the_owner_reports_and_only_once(struct kunit *test)
{
	map_initializers();
	EXPECT_REFUSAL(fake_report("Root"), -ESRCH, sym("Root"));
	enter_initialize("Root");
	EXPECT_REFUSAL(fake_report("+Root"), -ESRCH, sym("+Root"));
	fake.thread = fake_thread_start();
	EXPECT_REFUSAL(fake_report("Root"), -ESRCH, sym("Root"));
	fake.thread = NULL;

	/* The report stands although the lookup that carries it fails. */
	KUNIT_EXPECT_EQ(test,
			ASK(LOOKUP, lookup, .initialized = sym("Root"),
			    .cls = sym("Root")),
			-ENOMSG);
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.initialized, 0);
	EXPECT_REFUSAL(fake_report("Root"), -ESRCH, sym("Root"));
}

static void signal_interrupts_a_wait(struct kunit *test)
{
	struct fake_thread *other = fake_thread_start();

	map_initializers();
	enter_initialize("Root");
	fake_start_waiting(other, "Root");
	fake_thread_signal(other);
	KUNIT_EXPECT_EQ(test, fake_collect(other, FAKE_PATIENCE), -ERESTARTSYS);
	KUNIT_EXPECT_TRUE(test, list_empty(&fake.rt->waiters));
}

static void death_of_the_owner_ends_a_wait(struct kunit *test)
{
	struct fake_thread *waiter = fake_thread_start();

	map_initializers();
	fake.thread = fake_thread_start();
	enter_initialize("Root");
	fake_start_waiting(waiter, "Root");

	fake_thread_exit(fake.thread);
	MUST(fake_collect(waiter, FAKE_PATIENCE));
	EXPECT_SEND("Root", "-a", "Root-a");
	EXPECT_TEXT(fake_take_log(), "");
}

static void unmapping_the_class_ends_a_wait(struct kunit *test)
{
	struct fake_thread *waiter = fake_thread_start();

	map_initializers();
	enter_initialize("Root");
	fake_start_waiting(waiter, "Root");

	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("image0")));
	EXPECT_REFUSAL(fake_collect(waiter, FAKE_PATIENCE), -ENOENT,
		       sym("Root"));
}

static void cycle_gets_one_notice_and_goes_on(struct kunit *test)
{
	struct fake_thread *other = fake_thread_start();

	map_initializers();
	fake.thread = other;
	enter_initialize("Apart");
	fake.thread = NULL;
	enter_initialize("Root");
	EXPECT_SEND("Apart", "-a", "(wait)");
	fake_start_waiting(other, "Root");

	EXPECT_SEND("Apart", "-a", "Apart-a");
	EXPECT_SEND("Apart", "-a", "Apart-a");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.table, 0);
	EXPECT_TEXT(fake_notices(), "cycle(Apart,Root,)");
	MUST(fake_report("Root"));
	MUST(fake_collect(other, FAKE_PATIENCE));
}

static struct kunit_case initialize_cases[] = {
	KUNIT_CASE(superclass_first_inherited_again_and_once),
	KUNIT_CASE(first_message_may_be_initialize_itself),
	KUNIT_CASE(root_without_initialize_does_nothing),
	KUNIT_CASE(others_wait_until_it_is_reported),
	KUNIT_CASE(watch_for_a_dead_owner_passes_to_the_next),
	KUNIT_CASE(waiter_is_let_go_when_its_class_moves_away),
	KUNIT_CASE(subclass_is_closed_until_superclass_is_done),
	KUNIT_CASE(only_the_owner_reports_and_only_once),
	KUNIT_CASE(signal_interrupts_a_wait),
	KUNIT_CASE(death_of_the_owner_ends_a_wait),
	KUNIT_CASE(unmapping_the_class_ends_a_wait),
	KUNIT_CASE(cycle_gets_one_notice_and_goes_on),
	{}
};

FAKE_SUITE(initialize);
