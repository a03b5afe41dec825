// SPDX-License-Identifier: GPL-2.0-only
/* Method lookup, and the resolvers. */

#include "family.h"

static void nearest_method_wins_cached_or_not(struct kunit *test)
{
	int round;

	map_family();
	for (round = 0; round < 2; round++) {
		EXPECT_SEND("Root", "-b", "Root-b");
		EXPECT_SEND("Leaf", "-a", "Root-a");
		EXPECT_SEND("Leaf", "-b", "Sub-b");
		EXPECT_SEND("Leaf", "+make", "Root+make");
		EXPECT_SEND("Leaf", "-make", "(forward)");
	}
}

static void class_message_reaches_root_instance_method(struct kunit *test)
{
	map_family();
	EXPECT_SEND("Leaf", "+b", "Root-b");
}

static void own_lookup_ignores_inherited_entry(struct kunit *test)
{
	u64 table;

	map_family();
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_TEXT(fake_step("Sub", "-a", KOBJC_LOOKUP_OWN), "(forward)");
	EXPECT_TEXT(fake_step("Sub", "-b", KOBJC_LOOKUP_OWN), "Sub-b");
	table = table_after("Sub", "-a");
	EXPECT_TEXT(cached(table, "a"), "Root-a");

	MUST(fake_add_method("Sub", "-a", 0));
	EXPECT_TEXT(fake_step("Sub", "-a", KOBJC_LOOKUP_OWN), "Added-a");
	MUST(fake_add_method("Sub", "-b", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_TEXT(fake_step("Sub", "-b", KOBJC_LOOKUP_OWN), "Added-b");
}

static void method_is_found_past_the_cache(struct kunit *test)
{
	const struct kobjc_method *method;

	map_family();
	EXPECT_SEND("Leaf", "-b", "Sub-b");
	method = fake_at(fake_method("Leaf", "-b"));
	EXPECT_TEXT(fake_text(method->imp), "Sub-b");
}

static void resolver_runs_once_and_failure_is_cached(struct kunit *test)
{
	fake_class("Root", NULL, "+resolveInstanceMethod:");
	fake_class("Sub", "Root", "");
	fake_map();

	/* A lookup that may not resolve must not cache its failure either. */
	EXPECT_TEXT(fake_step("Root", "-x", KOBJC_LOOKUP_INITIALIZE),
		    "(forward)");
	EXPECT_SEND("Root", "-x", "(forward)");
	EXPECT_SEND("Root", "-x", "(forward)");
	EXPECT_SEND("Sub", "-x", "(forward)");
	EXPECT_TEXT(fake_take_log(),
		    "resolveInstanceMethod:(Root) resolveInstanceMethod:(Sub)");
}

static void class_message_has_two_resolvers(struct kunit *test)
{
	fake_class("Root", NULL,
		   "+resolveClassMethod: +resolveInstanceMethod:");
	fake_map();

	EXPECT_SEND("Root", "+x", "(forward)");
	EXPECT_TEXT(fake_take_log(),
		    "resolveClassMethod:(Root) resolveInstanceMethod:(+Root)");
}

static void resolver_may_add_the_method(struct kunit *test)
{
	struct kobjc_lookup again;

	fake_class("Root", NULL, "+resolveInstanceMethod:");
	fake_map();

	EXPECT_TEXT(fake_step("Root", "-x", KOBJC_LOOKUP_RESOLVE),
		    "resolveInstanceMethod:(Root)");
	again = fake.reply.lookup;
	MUST(fake_add_method("Root", "-x", 0));
	MUST(fake_run(KOBJC_IOC_LOOKUP, &again));
	EXPECT_TEXT(fake_text(fake.reply.lookup.imp), "Added-x");
}

static void failures_leave_room_for_methods(struct kunit *test)
{
	unsigned int i, cached_failures = 0;
	u64 table;

	map_family();
	for (i = 0; i < KOBJC_MAX_FORWARDS + 50; i++)
		EXPECT_SEND("Sub", numbered(i), "(forward)");
	table = table_after("Sub", "-a");
	EXPECT_TEXT(cached(table, "a"), "Root-a");

	for (i = 0; i < KOBJC_MAX_FORWARDS + 50; i++)
		cached_failures +=
			!strcmp(cached(table, numbered(i) + 1), "(forward)");
	KUNIT_EXPECT_EQ(test, cached_failures, KOBJC_MAX_FORWARDS);
}

static void initialize_can_be_asked_about_unstarted(struct kunit *test)
{
	const u32 asking = KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_NO_START;

	fake_class("Root", NULL, "+initialize -a");
	fake_map();

	fake_step("Root", "-a", asking);
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.action,
			KOBJC_ACTION_INITIALIZE);
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.imp, 0);

	EXPECT_SEND("Root", "-a", "Root-a");
	EXPECT_TEXT(fake_take_log(), "Root+initialize(Root)");
	EXPECT_TEXT(fake_step("Root", "-a", asking), "Root-a");
}

static void lookup_refusals(struct kunit *test)
{
	u64 a;

	map_family();
	a = fake_selector("a");
	EXPECT_REFUSAL(ASK(LOOKUP, lookup, .cls = sym("Nobody"), .selector = a),
		       -ENOENT, sym("Nobody"));
	KUNIT_EXPECT_EQ(test,
			ASK(LOOKUP, lookup, .cls = sym("Root"), .selector = a,
			    .header.flags = KOBJC_LOOKUP_OWN |
					    KOBJC_LOOKUP_RESOLVE),
			-EINVAL);

	/* Neither an empty bucket nor an own entry passes for a selector's. */
	EXPECT_SEND("Root", "-a", "Root-a");
	EXPECT_TEXT(fake_step("Root", "-a", KOBJC_LOOKUP_OWN), "Root-a");
	EXPECT_REFUSAL(ASK(LOOKUP, lookup, .cls = sym("Root")), -ENOMSG, 0);
	EXPECT_REFUSAL(ASK(LOOKUP, lookup, .cls = sym("Root"),
			   .selector = a + KOBJC_BUCKET_OWN),
		       -ENOMSG, a + KOBJC_BUCKET_OWN);
}

static struct kunit_case lookup_cases[] = {
	KUNIT_CASE(nearest_method_wins_cached_or_not),
	KUNIT_CASE(class_message_reaches_root_instance_method),
	KUNIT_CASE(own_lookup_ignores_inherited_entry),
	KUNIT_CASE(method_is_found_past_the_cache),
	KUNIT_CASE(resolver_runs_once_and_failure_is_cached),
	KUNIT_CASE(class_message_has_two_resolvers),
	KUNIT_CASE(resolver_may_add_the_method),
	KUNIT_CASE(failures_leave_room_for_methods),
	KUNIT_CASE(initialize_can_be_asked_about_unstarted),
	KUNIT_CASE(lookup_refusals),
	{}
};

FAKE_SUITE(lookup);
