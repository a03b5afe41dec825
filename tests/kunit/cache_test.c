// SPDX-License-Identifier: GPL-2.0-only
/* The rules that the tables keep, numbered as in Documentation/design.rst. */

#include "family.h"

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
	KUNIT_EXPECT_EQ(test, reply->table, 0);

	EXPECT_SEND("Root", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, reply->table, 0);
	KUNIT_EXPECT_EQ(test, reply->offers[0].private_until, sym("Root"));
	table = reply->offers[0].table;
	EXPECT_TEXT(cached(table, "a"), "Root-a");

	fake.thread = fake_thread_start();
	EXPECT_SEND("Root", "-a", "(wait)");
	KUNIT_EXPECT_EQ(test, reply->table | reply->offers[0].table, 0);
	EXPECT_TEXT(fake_step("Root", "-a", 0), "Root-a");
	KUNIT_EXPECT_EQ(test, reply->table | reply->offers[0].table, 0);

	fake.thread = NULL;
	MUST(fake_report("Root"));
	KUNIT_EXPECT_EQ(test, table_after("Root", "-a"), table);
	KUNIT_EXPECT_EQ(test, reply->offers[0].private_until, 0);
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
	KUNIT_EXPECT_EQ(test, fake.reply.header.status, KOBJC_STATUS_NO_ROOM);
	KUNIT_EXPECT_EQ(test, fake.reply.header.limit, KOBJC_LIMIT_MEMORY);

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
