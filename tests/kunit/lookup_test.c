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

/* The miss shows that the mutex does keep a thread out while it is held. */
static void cached_lookup_completes_while_mutex_is_held(struct kunit *test)
{
	struct fake_thread *hitter = fake_thread_start();
	struct fake_thread *misser = fake_thread_start();
	struct kobjc_lookup hit = { .header.flags = KOBJC_LOOKUP_INITIALIZE };
	struct kobjc_lookup miss;
	u64 table;

	map_family();
	table = table_after("Leaf", "-a");
	hit.cls = sym("Leaf");
	hit.selector = fake_selector("a");
	miss = hit;
	miss.cls = sym("Other");

	mutex_lock(&fake.rt->lock);
	fake_post(misser, KOBJC_IOC_LOOKUP, &miss);
	fake_post(hitter, KOBJC_IOC_LOOKUP, &hit);
	KUNIT_EXPECT_EQ(test, fake_collect(hitter, FAKE_PATIENCE), 0);
	EXPECT_TEXT(fake_text(fake.reply.lookup.imp), "Root-a");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.table, table);
	KUNIT_EXPECT_EQ(test, fake_collect(misser, HZ / 20), -ETIME);
	mutex_unlock(&fake.rt->lock);

	KUNIT_EXPECT_EQ(test, fake_collect(misser, FAKE_PATIENCE), 0);
	EXPECT_TEXT(fake_text(fake.reply.lookup.imp), "Root-a");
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
	KUNIT_CASE(cached_lookup_completes_while_mutex_is_held),
	{}
};

FAKE_SUITE(lookup);

static void miss_fills_referenced_methods_of_provider(struct kunit *test)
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
	EXPECT_TEXT(cached(table, "elsewhere"), "(none)");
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
	fake_reference("named");
	fake_reference("initialize");
	fake_map();

	table = table_after("Root", "+sent");
	EXPECT_TEXT(cached(table, "named"), "Root-named");
	EXPECT_TEXT(cached(table, "initialize"), "(none)");
}

static void batch_is_whole_or_not_at_all(struct kunit *test)
{
	unsigned int i;

	MUST(fake_allocate("Root", NULL));
	MUST(fake_register("Root"));
	MUST(fake_allocate("Sub", "Root"));
	for (i = 0; i < KOBJC_MAX_FILL; i++)
		MUST(fake_add_method("Root", numbered(i), 0));
	EXPECT_SEND("Root", "-m0", "Added-m0");
	KUNIT_EXPECT_EQ(test, fake_record("Root")->used_buckets,
			KOBJC_MAX_FILL);

	MUST(fake_add_method("Root", numbered(i), 0));
	EXPECT_SEND("Sub", "-m0", "Added-m0");
	KUNIT_EXPECT_EQ(test, fake_record("Sub")->used_buckets, 1);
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
	KUNIT_CASE(miss_fills_referenced_methods_of_provider),
	KUNIT_CASE(batch_takes_the_nearest_method_of_each),
	KUNIT_CASE(batch_leaves_out_initialize),
	KUNIT_CASE(batch_is_whole_or_not_at_all),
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

static void rule_2_change_writes_only_markers(struct kunit *test)
{
	u64 other, leaf;

	map_family();
	fake_selector("b");
	other = table_after("Other", "-a");
	table_after("Leaf", "-a");
	leaf = table_after("Leaf", "-b");

	MUST(ASK(METHOD_IMP, method_imp, .header.flags = KOBJC_METHOD_EXCHANGE,
		 .method = fake_method("Root", "-a"),
		 .other = fake_method("Root", "-b")));
	EXPECT_TEXT(cached(other, "a"), "(miss)");
	EXPECT_TEXT(cached(other, "b"), "(miss)");
	EXPECT_TEXT(cached(leaf, "a"), "(miss)");

	KUNIT_EXPECT_EQ(test, table_after("Other", "-a"), other);
	EXPECT_TEXT(cached(other, "a"), "Root-b");
	EXPECT_TEXT(cached(other, "b"), "Root-a");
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
	EXPECT_TEXT(cached(leaf, "b"), "(miss)");
	EXPECT_TEXT(cached(leaf, "unknown"), "(miss)");
	EXPECT_TEXT(cached(leaf, "a"), "Root-a");
	EXPECT_TEXT(cached(other, "b"), "Root-b");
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

	KUNIT_EXPECT_EQ(test, table_after("Root", "-b"), first);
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
		MUST(fake_add_method("Root", "-a", KOBJC_ADD_METHOD_REPLACE));
		EXPECT_TEXT(cached(leaf, "a"), "(miss)");
	}
}

static struct kunit_case cache_cases[] = {
	KUNIT_CASE(rule_1_selector_stays_and_a_bucket_is_empty),
	KUNIT_CASE(rule_1_classes_share_no_table),
	KUNIT_CASE(rule_2_change_writes_only_markers),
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
