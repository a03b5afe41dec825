// SPDX-License-Identifier: GPL-2.0-only
/* Method lookup, what a miss fills, and the rules that the tables keep. */

#include "fake.h"

static void map_family(void)
{
	fake_class("Root", NULL, "-a -b +make");
	fake_class("Sub", "Root", "-b");
	fake_class("Leaf", "Sub", "");
	fake_class("Other", "Root", "");
	fake_map();
}

/* Sends a message, and returns the table that any thread may use afterwards. */
static u64 table_after(const char *cls, const char *message)
{
	fake_send(cls, message);
	KUNIT_ASSERT_NE(fake.test, fake.reply.lookup.table, 0);
	return fake.reply.lookup.table;
}

static const char *cached(u64 table, const char *selector)
{
	return fake_text(fake_probe(table, fake_selector(selector)));
}

static const char *numbered(unsigned int number)
{
	return fake_text(fake_symbol("-m%u", number));
}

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
	KUNIT_CASE(lookup_refusals),
	{}
};

FAKE_SUITE(lookup);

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

	fake_step(cls, message, KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_OFFERS);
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

	fake_send("Other", "+make");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.offers[0].cls, 0);
	KUNIT_EXPECT_EQ(test, fake_record("Other")->buckets, 0);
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
	EXPECT_TEXT(fake_step("Sub", "-a", KOBJC_LOOKUP_OFFERS), "Root-a");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.offers[0].cls, 0);
}

static void offer_in_a_cycle_lasts_until_any_call_ends(struct kunit *test)
{
	struct fake_thread *other = fake_thread_start();

	fake_class("Mine", NULL, "+make +initialize");
	fake_class("Theirs", NULL, "+make +initialize");
	fake_map();
	offers_of("Mine", "+make");
	fake.thread = other;
	offers_of("Theirs", "+make");
	fake.thread = NULL;
	fake_start_waiting(other, "Mine");

	EXPECT_TEXT(offers_of("Theirs", "+make"), "+Theirs(any)");
}

/* The end of this thread's call is not the end of its superclass's. */
static void offer_below_a_cycle_is_never_for_all(struct kunit *test)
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

/* The rules are numbered as in Documentation/design.rst. */

static u32 buckets_of(const struct kobjc_table *table)
{
	return table->mask / sizeof(table->buckets[0]) + 1;
}

static struct kobjc_table *snapshot(u64 address)
{
	const struct kobjc_table *table = fake_at(address);
	size_t size = struct_size(table, buckets, buckets_of(table));

	return memcpy(fake_alloc(size), table, size);
}

/* Fills Leaf's cache until @table is outgrown, and returns the next one. */
static u64 outgrow(u64 table)
{
	u32 limit = 2 * buckets_of(fake_at(table)), i;
	u64 next = table;

	for (i = 0; i < limit && next == table; i++)
		next = table_after("Leaf", numbered(i));
	KUNIT_ASSERT_NE(fake.test, next, table);
	return next;
}

static void rule_1_selector_stays_and_a_bucket_is_empty(struct kunit *test)
{
	unsigned int sends, i;
	u64 address;

	map_family();
	address = table_after("Leaf", "-a");

	for (sends = 0; sends < 40; sends++) {
		const struct kobjc_table *before = snapshot(address);
		const struct kobjc_table *table = fake_at(address);
		unsigned int empty = 0;

		if (sends % 3 == 0)
			MUST(ASK(FLUSH, subject));
		address = table_after("Leaf", numbered(sends));

		for (i = 0; i < buckets_of(table); i++) {
			u64 was = before->buckets[i].selector;

			if (was)
				KUNIT_ASSERT_EQ(
					test, table->buckets[i].selector, was);
			empty += !table->buckets[i].selector;
		}
		KUNIT_ASSERT_GT(test, empty, 0);
	}
}

static void rule_1_classes_share_no_table(struct kunit *test)
{
	u64 table;

	map_family();
	table = table_after("Root", "-a");
	KUNIT_EXPECT_NE(test, table_after("Other", "-a"), table);
	KUNIT_EXPECT_NE(test, table_after("Root", "+a"), table);
}

static void rule_2_exchange_leaves_no_miss(struct kunit *test)
{
	u64 other, leaf;

	map_family();
	fake_selector("b");
	other = table_after("Other", "-a");
	leaf = table_after("Leaf", "-a");

	MUST(ASK(METHOD_IMP, method_imp, .header.flags = KOBJC_METHOD_EXCHANGE,
		 .method = fake_method("Root", "-a"),
		 .other = fake_method("Root", "-b")));
	EXPECT_TEXT(cached(other, "a"), "Root-b");
	EXPECT_TEXT(cached(other, "b"), "Root-a");
	EXPECT_TEXT(cached(leaf, "a"), "Root-b");
	EXPECT_TEXT(cached(leaf, "b"), "Sub-b");
}

static void rule_2_change_spares_what_it_does_not_affect(struct kunit *test)
{
	u64 other, leaf;

	map_family();
	other = table_after("Other", "-b");
	table_after("Leaf", "-unknown");
	table_after("Leaf", "-a");
	leaf = table_after("Leaf", "-b");

	MUST(fake_add_method("Sub", "-b", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_TEXT(cached(leaf, "b"), "Added-b");
	EXPECT_TEXT(cached(leaf, "unknown"), "(forward)");
	EXPECT_TEXT(cached(other, "b"), "Root-b");

	MUST(fake_add_method("Sub", "-a", 0));
	EXPECT_TEXT(cached(leaf, "a"), "Added-a");
	EXPECT_TEXT(cached(leaf, "unknown"), "(miss)");
	EXPECT_SEND("Other", "-a", "Root-a");
}

static void set_imp(u64 method, const char *imp)
{
	MUST(ASK(METHOD_IMP, method_imp, .header.flags = KOBJC_METHOD_SET,
		 .method = method, .imp = sym(imp)));
}

static void rule_2_override_with_the_same_imp_stays(struct kunit *test)
{
	u64 leaf;

	map_family();
	set_imp(fake_method("Sub", "-b"), "Root-b");
	leaf = table_after("Leaf", "-b");
	set_imp(fake_method("Root", "-b"), "new");
	EXPECT_TEXT(cached(leaf, "b"), "Root-b");
}

static void rule_2_change_reaches_a_table_of_a_metaclass(struct kunit *test)
{
	map_family();
	EXPECT_SEND("Leaf", "+a", "Root-a");
	set_imp(fake_method("Root", "-a"), "new");
	EXPECT_SEND("Leaf", "+a", "new");
}

static void rule_2_hidden_method_reaches_no_table(struct kunit *test)
{
	u64 hidden, leaf;

	map_family();
	hidden = fake_method("Root", "-a");
	fake_category("Extra", "Root", "-a");
	fake_map();
	leaf = table_after("Leaf", "-a");
	set_imp(hidden, "new");
	EXPECT_TEXT(cached(leaf, "a"), "Extra-a");
}

static void rule_2_instance_initialize_answers_no_class(struct kunit *test)
{
	map_family();
	EXPECT_SEND("Leaf", "+initialize", "(nop)");
	MUST(fake_add_method("Root", "-initialize", 0));
	EXPECT_SEND("Leaf", "+initialize", "(nop)");
}

static void rule_3_outgrown_table_misses_for_ever(struct kunit *test)
{
	const struct kobjc_table *old, *before;
	u64 first, second;
	u32 i;

	map_family();
	first = table_after("Leaf", "-a");
	second = outgrow(first);
	old = fake_at(first);
	KUNIT_EXPECT_GE(test, buckets_of(fake_at(second)), 2 * buckets_of(old));
	EXPECT_TEXT(cached(second, "a"), "Root-a");
	for (i = 0; i < buckets_of(old); i++)
		if (old->buckets[i].selector)
			EXPECT_TEXT(fake_text(old->buckets[i].imp), "(miss)");

	/* Another class wants a table of just that size. */
	before = snapshot(first);
	KUNIT_EXPECT_NE(test, table_after("Other", "-a"), first);
	outgrow(second);
	KUNIT_EXPECT_MEMEQ(test, old, before,
			   struct_size(old, buckets, buckets_of(before)));
}

static void rule_3_tables_are_reused_once_class_is_gone(struct kunit *test)
{
	u64 first;

	fake_class("Root", NULL, "-a");
	fake_map();
	MUST(fake_allocate("Leaf", "Root"));
	first = table_after("Leaf", "-a");
	outgrow(first);
	MUST(ASK(DISPOSE_PAIR, subject, .cls = sym("Leaf")));
	KUNIT_EXPECT_EQ(test, fake.rt->stats.cache_bytes, 0);

	KUNIT_EXPECT_EQ(test, table_after("Root", "+b"), first);
	EXPECT_TEXT(cached(first, "a"), "(none)");
}

static void rule_4_table_holds_its_own_mask(struct kunit *test)
{
	u64 table;
	int round;

	map_family();
	table = table_after("Leaf", "-a");
	for (round = 0; round < 4; round++) {
		const struct kobjc_table *old = fake_at(table);
		u32 buckets = fake_record("Leaf")->buckets;

		EXPECT_TEXT(cached(table, "a"), "Root-a");
		table = outgrow(table);
		KUNIT_EXPECT_EQ(test, old->mask,
				(buckets - 1) * sizeof(old->buckets[0]));
	}
}

static void rule_5_table_is_private_during_initialize(struct kunit *test)
{
	const struct kobjc_lookup *reply = &fake.reply.lookup;
	u64 table;

	fake_class("Root", NULL, "-a +initialize");
	fake_map();
	fake_step("Root", "-a", KOBJC_LOOKUP_INITIALIZE);
	KUNIT_EXPECT_EQ(test, reply->table | reply->private_table, 0);

	EXPECT_SEND("Root", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, reply->table, 0);
	table = reply->private_table;
	EXPECT_TEXT(cached(table, "a"), "Root-a");

	fake.thread = fake_thread_start();
	EXPECT_SEND("Root", "-a", "(wait)");
	KUNIT_EXPECT_EQ(test, reply->table | reply->private_table, 0);
	EXPECT_TEXT(fake_step("Root", "-a", 0), "Root-a");
	KUNIT_EXPECT_EQ(test, reply->table | reply->private_table, 0);

	fake.thread = NULL;
	MUST(fake_report("Root"));
	KUNIT_EXPECT_EQ(test, table_after("Root", "-a"), table);
	KUNIT_EXPECT_EQ(test, reply->private_table, 0);
}

static void sends_go_uncached_without_memory(struct kunit *test)
{
	unsigned int i;

	map_family();
	table_after("Leaf", "-a");
	fake_realize("Other");
	for (i = 0; i < 8; i++)
		fake_selector(numbered(i) + 1);
	fake.rt->max_bytes = fake.rt->stats.bytes;

	EXPECT_SEND("Other", "-b", "Root-b");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.table, 0);
	KUNIT_EXPECT_EQ(test, fake.reply.header.limit, KOBJC_LIMIT_NONE);

	for (i = 0; i < 8; i++)
		EXPECT_SEND("Leaf", numbered(i), "(forward)");
	EXPECT_SEND("Leaf", "-b", "Sub-b");
	KUNIT_EXPECT_LT(test, fake_record("Leaf")->used_buckets,
			fake_record("Leaf")->buckets);
}

static void flush_takes_a_subtree_or_everything(struct kunit *test)
{
	u64 leaf, other, meta;

	map_family();
	leaf = table_after("Leaf", "-a");
	other = table_after("Other", "-a");
	meta = table_after("Other", "+make");

	MUST(ASK(FLUSH, subject, .cls = sym("Sub")));
	EXPECT_TEXT(cached(leaf, "a"), "(miss)");
	EXPECT_TEXT(cached(other, "a"), "Root-a");

	MUST(ASK(FLUSH, subject));
	EXPECT_TEXT(cached(other, "a"), "(miss)");
	EXPECT_TEXT(cached(meta, "make"), "(miss)");
	EXPECT_REFUSAL(ASK(FLUSH, subject, .cls = sym("Nobody")), -ENOENT,
		       sym("Nobody"));
}

static void flush_passes_through_classes_without_a_cache(struct kunit *test)
{
	u64 leaf, other;
	int round;

	map_family();
	for (round = 0; round < 2; round++) {
		leaf = table_after("Leaf", "-a");
		other = table_after("Other", "-a");
		MUST(ASK(FLUSH, subject, .cls = sym("Sub")));
		MUST(ASK(FLUSH, subject, .cls = sym("Root")));
		EXPECT_TEXT(cached(other, "a"), "(miss)");

		/* A flush of one selector must not pass for a flush of all. */
		table_after("Leaf", "-a");
		MUST(fake_add_method("Root", "-b", KOBJC_ADD_METHOD_REPLACE));
		set_imp(fake_method("Root", "-a"), round ? "odd" : "even");
		EXPECT_TEXT(cached(leaf, "a"), round ? "odd" : "even");
	}
}

static struct kunit_case cache_cases[] = {
	KUNIT_CASE(rule_1_selector_stays_and_a_bucket_is_empty),
	KUNIT_CASE(rule_1_classes_share_no_table),
	KUNIT_CASE(rule_2_exchange_leaves_no_miss),
	KUNIT_CASE(rule_2_override_with_the_same_imp_stays),
	KUNIT_CASE(rule_2_change_reaches_a_table_of_a_metaclass),
	KUNIT_CASE(rule_2_hidden_method_reaches_no_table),
	KUNIT_CASE(rule_2_instance_initialize_answers_no_class),
	KUNIT_CASE(rule_2_change_spares_what_it_does_not_affect),
	KUNIT_CASE(rule_3_outgrown_table_misses_for_ever),
	KUNIT_CASE(rule_3_tables_are_reused_once_class_is_gone),
	KUNIT_CASE(rule_4_table_holds_its_own_mask),
	KUNIT_CASE(rule_5_table_is_private_during_initialize),
	KUNIT_CASE(sends_go_uncached_without_memory),
	KUNIT_CASE(flush_takes_a_subtree_or_everything),
	KUNIT_CASE(flush_passes_through_classes_without_a_cache),
	{}
};

FAKE_SUITE(cache);
