// SPDX-License-Identifier: GPL-2.0-only
/* +load methods in an order that the process chooses. */

#include "fake.h"

static int ask_for(u32 flags, const char *cls)
{
	return ASK(LOAD, load, .header.flags = flags, .cls = sym(cls));
}

static void expect_call(const char *cls, const char *category, const char *imp)
{
	MUST(ask_for(KOBJC_LOAD_BEGIN, cls));
	EXPECT_TEXT(fake_text(fake.reply.load.imp), imp);
	EXPECT_TEXT(fake_text(fake.reply.load.selector), "load");
	KUNIT_EXPECT_EQ(fake.test, fake.reply.load.cls, sym(cls));
	KUNIT_EXPECT_EQ(fake.test, fake.reply.load.category, sym(category));
}

static void expect_no_call(u64 cls)
{
	MUST(ASK(LOAD, load, .header.flags = KOBJC_LOAD_BEGIN, .cls = cls));
	KUNIT_EXPECT_EQ(fake.test, fake.reply.load.imp, 0);
}

static void map_classes(void)
{
	fake_class("Root", NULL, "+load");
	fake_class("Sub", "Root", "+load");
	fake_class("Plain", "Root", "");
	fake_category("First", "Root", "+load");
	fake_category("Second", "Root", "+load");
	fake_category("Quiet", "Root", "+other");
	fake_map();
}

static void any_order_nested_and_once(struct kunit *test)
{
	map_classes();
	expect_call("Sub", NULL, "Sub+load");
	expect_call("Root", NULL, "Root+load");
	expect_call("Root", "First", "First+load");
	MUST(ask_for(KOBJC_LOAD_END, "Root"));
	MUST(ask_for(KOBJC_LOAD_END, "Sub"));
	KUNIT_EXPECT_EQ(test, fake.reply.load.imp, 0);
	KUNIT_EXPECT_TRUE(test, list_empty(&fake.rt->loaders));

	expect_no_call(sym("Sub"));
	EXPECT_TEXT(fake_load("image0"), "Second+load(Root)");
	expect_no_call(sym("Root"));
}

static void call_is_taken_from_another_threads_queue(struct kunit *test)
{
	map_classes();
	EXPECT_TEXT(fake_load_step("image0"), "Root+load(Root)");

	fake.thread = fake_thread_start();
	expect_call("Sub", NULL, "Sub+load");
	expect_call("Root", "First", "First+load");

	fake.thread = NULL;
	EXPECT_TEXT(fake_load(NULL), "Second+load(Root)");
}

static void end_leaves_the_queue_alone(struct kunit *test)
{
	map_classes();
	EXPECT_TEXT(fake_load_step("image0"), "Root+load(Root)");
	MUST(ask_for(KOBJC_LOAD_END, "Root"));
	KUNIT_EXPECT_EQ(test, fake.reply.load.imp, 0);
	EXPECT_TEXT(fake_load_step(NULL), "Sub+load(Sub)");
}

static void class_without_a_call_changes_nothing(struct kunit *test)
{
	u32 before;

	map_classes();
	before = fake_digest();
	EXPECT_REFUSAL(ask_for(KOBJC_LOAD_BEGIN, "Unknown"), -ENOENT,
		       sym("Unknown"));
	expect_no_call(sym("Plain"));
	expect_no_call(fake_record("Root")->peer);
	KUNIT_EXPECT_EQ(test, fake_digest(), before);
}

static void call_goes_with_its_image(struct kunit *test)
{
	map_classes();
	fake_image("plugin");
	fake_class("Guest", "Root", "+load");
	fake_category("Visit", "Plain", "+load");
	fake_map();
	expect_call("Guest", NULL, "Guest+load");
	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("plugin")));

	MUST(ask_for(KOBJC_LOAD_END, "Guest"));
	expect_no_call(sym("Plain"));
}

static struct kunit_case chosen_load_cases[] = {
	KUNIT_CASE(any_order_nested_and_once),
	KUNIT_CASE(call_is_taken_from_another_threads_queue),
	KUNIT_CASE(end_leaves_the_queue_alone),
	KUNIT_CASE(class_without_a_call_changes_nothing),
	KUNIT_CASE(call_goes_with_its_image),
	{}
};

FAKE_SUITE(chosen_load);
