// SPDX-License-Identifier: GPL-2.0-only
/* +load methods in an order that the process chooses. */

#include "fake.h"

static int ask_for(u32 flags, const char *cls, const char *category)
{
	return ASK(LOAD, load, .header.flags = flags, .cls = sym(cls),
		   .category = sym(category));
}

static int begin(const char *cls, const char *category)
{
	return ask_for(KOBJC_LOAD_BEGIN, cls, category);
}

static void expect_call(const char *cls, const char *category, const char *imp)
{
	MUST(begin(cls, category));
	EXPECT_TEXT(fake_text(fake.reply.load.imp), imp);
	EXPECT_TEXT(fake_text(fake.reply.load.selector), "load");
	KUNIT_EXPECT_EQ(fake.test, fake.reply.load.cls, sym(cls));
	KUNIT_EXPECT_EQ(fake.test, fake.reply.load.category, sym(category));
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
	expect_call("Root", "First", "First+load");
	expect_call("Sub", NULL, "Sub+load");
	MUST(ask_for(KOBJC_LOAD_END, "Sub", NULL));
	MUST(ask_for(KOBJC_LOAD_END, "Root", "First"));
	KUNIT_EXPECT_EQ(test, fake.reply.load.imp, 0);
	KUNIT_EXPECT_TRUE(test, list_empty(&fake.rt->loaders));

	EXPECT_REFUSAL(begin("Root", "First"), -ESRCH, sym("Root"));
	EXPECT_REFUSAL(begin("Sub", NULL), -ESRCH, sym("Sub"));
	EXPECT_TEXT(fake_load("image0"), "Root+load(Root) Second+load(Root)");
}

static void call_is_taken_from_another_threads_queue(struct kunit *test)
{
	map_classes();
	EXPECT_TEXT(fake_load_step("image0"), "Root+load(Root)");

	fake.thread = fake_thread_start();
	EXPECT_REFUSAL(begin("Root", NULL), -ESRCH, sym("Root"));
	expect_call("Sub", NULL, "Sub+load");
	expect_call("Root", "Second", "Second+load");

	fake.thread = NULL;
	EXPECT_TEXT(fake_load(NULL), "First+load(Root)");
}

static void end_leaves_the_queue_alone(struct kunit *test)
{
	map_classes();
	EXPECT_TEXT(fake_load_step("image0"), "Root+load(Root)");
	MUST(ask_for(KOBJC_LOAD_END, "Root", NULL));
	KUNIT_EXPECT_EQ(test, fake.reply.load.imp, 0);
	EXPECT_TEXT(fake_load_step(NULL), "Sub+load(Sub)");
}

static void absent_call_is_refused(struct kunit *test)
{
	u64 meta;
	u32 before;

	map_classes();
	meta = fake_record("Root")->peer;
	before = fake_digest();
	EXPECT_REFUSAL(begin("Unknown", NULL), -ENOENT, sym("Unknown"));
	EXPECT_REFUSAL(begin("Plain", NULL), -ESRCH, sym("Plain"));
	EXPECT_REFUSAL(begin("Plain", "First"), -ESRCH, sym("Plain"));
	EXPECT_REFUSAL(begin("Sub", "First"), -ESRCH, sym("Sub"));
	EXPECT_REFUSAL(begin("Root", "Quiet"), -ESRCH, sym("Root"));
	EXPECT_REFUSAL(ASK(LOAD, load, .header.flags = KOBJC_LOAD_BEGIN,
			   .cls = meta),
		       -ESRCH, meta);
	EXPECT_REFUSAL(ASK(LOAD, load, .header.flags = KOBJC_LOAD_BEGIN,
			   .cls = meta, .category = sym("First")),
		       -ESRCH, meta);
	KUNIT_EXPECT_EQ(test, fake_digest(), before);
}

static void call_goes_with_its_image(struct kunit *test)
{
	map_classes();
	fake_image("plugin");
	fake_class("Guest", "Root", "+load");
	fake_category("Visit", "Root", "+load");
	fake_map();
	expect_call("Guest", NULL, "Guest+load");
	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("plugin")));

	MUST(ask_for(KOBJC_LOAD_END, "Guest", NULL));
	EXPECT_REFUSAL(begin("Root", "Visit"), -ESRCH, sym("Root"));
}

static struct kunit_case chosen_load_cases[] = {
	KUNIT_CASE(any_order_nested_and_once),
	KUNIT_CASE(call_is_taken_from_another_threads_queue),
	KUNIT_CASE(end_leaves_the_queue_alone),
	KUNIT_CASE(absent_call_is_refused),
	KUNIT_CASE(call_goes_with_its_image),
	{}
};

FAKE_SUITE(chosen_load);
