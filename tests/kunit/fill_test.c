// SPDX-License-Identifier: GPL-2.0-only
/* What a miss fills, and which tables it offers. */

#include "family.h"

static void new_table_has_the_referenced_methods(struct kunit *test)
{
	u64 table;

	fake_class("Root", NULL, "-sent -named -overridden -unnamed");
	fake_class("Sub", "Root", "-overridden -elsewhere");
	fake_reference("named");
	fake_reference("overridden");
	fake_reference("elsewhere");
	fake_map();

	table = table_after("Sub", "-sent");
	EXPECT_TEXT(cached(table, "sent"), "Root-sent");
	EXPECT_TEXT(cached(table, "named"), "Root-named");
	EXPECT_TEXT(cached(table, "overridden"), "Sub-overridden");
	EXPECT_TEXT(cached(table, "unnamed"), "(none)");
	EXPECT_TEXT(cached(table, "elsewhere"), "Sub-elsewhere");
}

static void batch_takes_the_nearest_method_of_each(struct kunit *test)
{
	u64 table;

	fake_class("Root", NULL, "-sent -a -b -c -d");
	fake_class("Sub", "Root", "-d -c -b");
	fake_class("Leaf", "Sub", "-d");
	fake_category("Extra", "Sub", "-c -d");
	fake_reference("a");
	fake_reference("b");
	fake_reference("c");
	fake_reference("d");
	fake_map();

	table = table_after("Leaf", "-sent");
	EXPECT_TEXT(cached(table, "a"), "Root-a");
	EXPECT_TEXT(cached(table, "b"), "Sub-b");
	EXPECT_TEXT(cached(table, "c"), "Extra-c");
	EXPECT_TEXT(cached(table, "d"), "Leaf-d");
}

/* A root's -initialize answers no class message, though its other methods do. */
static void batch_leaves_out_initialize(struct kunit *test)
{
	u64 table;

	fake_class("Root", NULL, "-sent -named -initialize");
	fake_class("Sub", "Root", "");
	fake_map();
	fake_send("Root", "+named");
	fake_send("Root", "+initialize");

	table = table_after("Sub", "+sent");
	EXPECT_TEXT(cached(table, "named"), "Root-named");
	EXPECT_TEXT(cached(table, "initialize"), "(none)");
}

static void ancestor_with_too_many_gives_those_sent(struct kunit *test)
{
	unsigned int i;

	MUST(fake_allocate("Root", NULL));
	MUST(fake_register("Root"));
	for (i = 0; i < KOBJC_MAX_GUESSES; i++)
		MUST(fake_add_method("Root", numbered(i), 0));
	EXPECT_SEND("Root", "-m0", "Added-m0");
	KUNIT_EXPECT_EQ(test, fake_record("Root")->used_buckets,
			KOBJC_MAX_GUESSES);

	MUST(fake_add_method("Root", numbered(i), 0));
	MUST(fake_allocate("Sub", "Root"));
	EXPECT_TEXT(cached(table_after("Sub", "-m1"), "m0"), "Added-m0");
	KUNIT_EXPECT_EQ(test, fake_record("Sub")->used_buckets, 2);

	for (i = 0; i <= KOBJC_MAX_GUESSES; i++)
		fake_send("Sub", numbered(i));
	MUST(fake_allocate("Other", "Root"));
	EXPECT_SEND("Other", "-m0", "Added-m0");
	KUNIT_EXPECT_EQ(test, fake_record("Other")->used_buckets, 1);
}

static void class_gets_only_instance_methods_sent_to_one(struct kunit *test)
{
	u64 table;

	fake_class("Root", NULL, "-a -b +make");
	fake_class("Sub", "Root", "");
	fake_map();
	fake_send("Root", "-a");
	fake_send("Root", "+b");

	table = table_after("Sub", "+make");
	EXPECT_TEXT(cached(table, "a"), "(none)");
	EXPECT_TEXT(cached(table, "b"), "Root-b");
}

static void fail_without_resolvers(const char *cls, const char *selector)
{
	MUST(ASK(LOOKUP, lookup, .header.flags = KOBJC_LOOKUP_INITIALIZE,
		 .cls = sym(cls), .selector = fake_selector(selector),
		 .resolvers_tried = KOBJC_RESOLVERS_ALL));
}

static void
common_failure_is_guessed_if_resolvers_are_waived(struct kunit *test)
{
	u64 table;

	map_family();
	MUST(fake_allocate("Having", "Root"));
	MUST(fake_add_method("Having", "-twice", 0));
	fail_without_resolvers("Root", "once");
	fail_without_resolvers("Root", "twice");
	fail_without_resolvers("Sub", "twice");
	fake_send("Root", "-sent");
	fake_send("Sub", "-sent");

	table = table_after("Leaf", "-a");
	EXPECT_TEXT(cached(table, "twice"), "(forward)");
	EXPECT_TEXT(cached(table, "once"), "(none)");
	EXPECT_TEXT(cached(table, "sent"), "(none)");
	EXPECT_TEXT(cached(table_after("Having", "-a"), "twice"),
		    "Added-twice");
}

/* Those of a lookup that has just been answered, as "class(until)". */
static const char *offers_of(const char *cls, const char *message)
{
	const struct kobjc_offer *offers = fake.reply.lookup.offers;
	unsigned int i;

	fake_step(cls, message, KOBJC_LOOKUP_INITIALIZE);
	for (i = 0; i < KOBJC_MAX_OFFERS && offers[i].cls; i++)
		fake_log("%s(%s)", fake_text(offers[i].cls),
			 offers[i].private_until == KOBJC_UNTIL_ANY ?
				 "any" :
				 fake_text(offers[i].private_until));
	return fake_take_log();
}

static void one_miss_offers_both_halves(struct kunit *test)
{
	map_family();
	fake_selector("b");
	EXPECT_TEXT(offers_of("Leaf", "+make"), "+Leaf((none)) Leaf((none))");
	EXPECT_TEXT(cached(fake.reply.lookup.offers[1].table, "b"), "Sub-b");
}

static void offer_is_private_until_the_topmost_call_ends(struct kunit *test)
{
	fake_class("Root", NULL, "-a +make +initialize");
	fake_class("Sub", "Root", "");
	fake_reference("a");
	fake_reference("make");
	fake_map();

	EXPECT_TEXT(offers_of("Root", "+make"), "+Root(Root)");
	EXPECT_TEXT(offers_of("Sub", "+make"), "+Sub(Root)");
	MUST(fake_report("Sub"));
	EXPECT_TEXT(offers_of("Sub", "+make"), "+Sub(Root) Sub(Root)");

	fake.thread = fake_thread_start();
	EXPECT_TEXT(offers_of("Sub", "+make"), "");
	EXPECT_TEXT(fake_step("Sub", "-a", 0), "Root-a");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.offers[0].cls, 0);
}

/* This thread initializes Mine, and the one that initializes Theirs awaits it. */
static void start_cycle(void)
{
	struct fake_thread *other = fake_thread_start();

	fake_class("Mine", NULL, "+make +initialize");
	fake_class("Theirs", NULL, "+make +initialize");
	fake_class("Sub", "Theirs", "");
	fake_map();
	offers_of("Mine", "+make");
	fake.thread = other;
	offers_of("Theirs", "+make");
	fake.thread = NULL;
	fake_start_waiting(other, "Mine");
}

static void offer_in_a_cycle_lasts_until_any_call_ends(struct kunit *test)
{
	start_cycle();
	EXPECT_TEXT(offers_of("Theirs", "+make"), "+Theirs(any)");
}

/* The end of this thread's call is not the end of its superclass's. */
static void offer_below_a_cycle_is_never_for_all(struct kunit *test)
{
	start_cycle();
	offers_of("Sub", "+make");
	EXPECT_TEXT(offers_of("Sub", "+make"), "+Sub(any)");
}

static void asking_for_a_method_fills_nothing(struct kunit *test)
{
	u64 table;

	map_family();
	table = table_after("Leaf", "-unknown");
	fake_method("Leaf", "-a");
	EXPECT_TEXT(cached(table, "a"), "(none)");
}

static struct kunit_case fill_cases[] = {
	KUNIT_CASE(new_table_has_the_referenced_methods),
	KUNIT_CASE(batch_takes_the_nearest_method_of_each),
	KUNIT_CASE(batch_leaves_out_initialize),
	KUNIT_CASE(ancestor_with_too_many_gives_those_sent),
	KUNIT_CASE(class_gets_only_instance_methods_sent_to_one),
	KUNIT_CASE(common_failure_is_guessed_if_resolvers_are_waived),
	KUNIT_CASE(one_miss_offers_both_halves),
	KUNIT_CASE(offer_is_private_until_the_topmost_call_ends),
	KUNIT_CASE(offer_in_a_cycle_lasts_until_any_call_ends),
	KUNIT_CASE(offer_below_a_cycle_is_never_for_all),
	KUNIT_CASE(asking_for_a_method_fills_nothing),
	{}
};

FAKE_SUITE(fill);
