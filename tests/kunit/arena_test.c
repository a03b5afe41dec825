// SPDX-License-Identifier: GPL-2.0-only
/* The arena, and the selectors whose names it holds. */

#include "fake.h"

#define GRANULE KOBJC_ARENA_GRANULE

static int get_selector(u64 name, u32 flags)
{
	return ASK(GET_SELECTOR, get_selector, .header.flags = flags,
		   .name = name);
}

static void grows_by_zeroed_contiguous_chunks(struct kunit *test)
{
	struct kobjc_arena *arena = &fake.rt->arena;
	unsigned long bytes = fake.rt->stats.bytes;
	u32 end = arena->used, offset;
	void *chunk;
	int err;

	KUNIT_EXPECT_NULL(test, kobjc_arena_at(arena, end));
	MUST(kobjc_lock(fake.rt, &fake.reply.header));
	err = kobjc_arena_grow(fake.rt, 2 * GRANULE, &offset);
	kobjc_unlock(fake.rt);
	MUST(err);

	chunk = kobjc_arena_at(arena, end);
	KUNIT_EXPECT_EQ(test, offset, end);
	KUNIT_EXPECT_PTR_EQ(test, kobjc_arena_at(arena, end + GRANULE + 1),
			    chunk + GRANULE + 1);
	KUNIT_EXPECT_NULL(test, memchr_inv(chunk, 0, 2 * GRANULE));
	KUNIT_EXPECT_NULL(test, kobjc_arena_at(arena, end + 2 * GRANULE));
	KUNIT_EXPECT_EQ(test, fake.rt->stats.bytes, bytes + 2 * GRANULE);
}

/* Returns the table's offset, or zero. */
static u32 alloc_table(unsigned int order)
{
	u32 offset;

	MUST(kobjc_lock(fake.rt, &fake.reply.header));
	offset = kobjc_arena_alloc_table(fake.rt, 1U << order);
	kobjc_unlock(fake.rt);
	return offset;
}

static void table_may_be_larger_than_a_granule(struct kunit *test)
{
	const unsigned int order = ilog2(GRANULE / sizeof(struct kobjc_bucket));
	u32 large = alloc_table(order), small = alloc_table(2);
	struct kobjc_table *table = kobjc_arena_at(&fake.rt->arena, large);
	u32 end = large + kobjc_table_size(1U << order);

	KUNIT_ASSERT_NE(test, large, 0);
	KUNIT_EXPECT_EQ(test, table->mask, GRANULE - sizeof(table->buckets[0]));
	KUNIT_EXPECT_LE(test, end, fake.rt->arena.used);
	KUNIT_EXPECT_TRUE(test, small && (small < large || small >= end));
}

static void tables_leave_the_last_quarter_to_selectors(struct kunit *test)
{
	struct kobjc_create settings = fake_settings();
	char filler = 'A';
	int tables = 0;

	settings.arena_size = KOBJC_MIN_EXTENT;
	MUST(fake_create(&settings, SZ_64M));
	fake_class("Root", NULL, "-a");
	fake_map();
	fake_realize("Root");

	while (alloc_table(8) || alloc_table(2))
		KUNIT_ASSERT_LT(test, ++tables, SZ_1K);
	KUNIT_EXPECT_EQ(test, fake.rt->arena.used, KOBJC_MIN_EXTENT / 4 * 3);

	while (!get_selector(fake_long_name(KOBJC_MAX_NAME, filler), 0))
		KUNIT_ASSERT_LT(test, ++filler, 'z');
	EXPECT_LIMIT(get_selector(fake_long_name(KOBJC_MAX_NAME, filler), 0),
		     ARENA, KOBJC_MIN_EXTENT);
	KUNIT_EXPECT_EQ(test, fake.rt->arena.used, KOBJC_MIN_EXTENT);

	EXPECT_SEND("Root", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.table, 0);
}

static int extend(u64 address, u32 size)
{
	return ASK(EXTEND, extend,
		   .extent = { address, fake.rt->arena.size, size });
}

static void no_table_spans_two_extents(struct kunit *test)
{
	const unsigned int order =
		ilog2(2 * GRANULE / sizeof(struct kobjc_bucket));
	struct kobjc_create settings = fake_settings();

	/* Two granules are in use, and the table needs three. */
	settings.arena_size = 4 * GRANULE;
	MUST(fake_create(&settings, SZ_64M));
	KUNIT_EXPECT_EQ(test, alloc_table(order), 0);
	MUST(extend(FAKE_ARENA - SZ_2M, SZ_1M));
	KUNIT_EXPECT_EQ(test, alloc_table(order), 4 * GRANULE);
}

static void later_extents_hold_selectors_and_tables(struct kunit *test)
{
	struct kobjc_create settings = fake_settings();
	const u64 second = FAKE_ARENA - SZ_2M;
	char filler = 'A';

	settings.arena_size = KOBJC_MIN_EXTENT;
	MUST(fake_create(&settings, SZ_64M));
	while (alloc_table(8) || alloc_table(2))
		;
	while (!get_selector(fake_long_name(KOBJC_MAX_NAME, filler), 0))
		filler++;
	MUST(extend(second, SZ_1M));
	MUST(get_selector(fake_long_name(KOBJC_MAX_NAME, filler), 0));

	fake_class("Root", NULL, "-a");
	fake_map();
	KUNIT_EXPECT_LT(test, fake_selector("a") - second, SZ_1M);
	EXPECT_SEND("Root", "-a", "Root-a");
	KUNIT_EXPECT_LT(test, fake.reply.lookup.table - second, SZ_1M);
	EXPECT_TEXT(fake_text(fake_probe(fake.reply.lookup.table,
					 fake_selector("a"))),
		    "Root-a");
}

/* As if a fault elsewhere in the kernel had let the process write there. */
static void no_bound_is_read_back_from_a_table(struct kunit *test)
{
	u64 table;

	fake_class("Root", NULL, "-a");
	fake_map();
	MUST(fake_allocate("Gone", "Root"));
	EXPECT_SEND("Gone", "-a", "Root-a");
	table = fake.reply.lookup.table;
	memset(fake_at(table), 0xff, sizeof(struct kobjc_table));

	MUST(ASK(FLUSH, subject));
	EXPECT_SEND("Gone", "-a", "Root-a");
	EXPECT_SEND("Gone", "-absent", "(forward)");
	MUST(ASK(DISPOSE_PAIR, subject, .cls = sym("Gone")));
	EXPECT_SEND("Root", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, fake_record("Root")->buckets, KOBJC_MIN_BUCKETS);
}

/* Says which generations have grown since @seen, and brings that up to date. */
static const char *grown(struct kobjc_arena_header *seen)
{
	const struct kobjc_arena_header *now = fake_at(FAKE_ARENA);

	if (now->names_generation > seen->names_generation)
		fake_log("names");
	if (now->generation > seen->generation)
		fake_log("classes");
	seen->names_generation = now->names_generation;
	seen->generation = now->generation;
	return fake_take_log();
}

static void generations_grow_with_changes_only(struct kunit *test)
{
	struct kobjc_arena_header *seen = fake_alloc(sizeof(*seen));

	fake_class("Root", NULL, "-a");
	fake_map();
	EXPECT_TEXT(grown(seen), "names");
	EXPECT_SEND("Root", "-a", "Root-a");
	MUST(fake_allocate("Pair", "Root"));
	EXPECT_TEXT(grown(seen), "");
	MUST(fake_register("Pair"));
	EXPECT_TEXT(grown(seen), "names");

	fake_category("Extra", "Root", "-b");
	fake_map();
	EXPECT_TEXT(grown(seen), "classes");
	MUST(fake_add_method("Pair", "-c", 0));
	EXPECT_TEXT(grown(seen), "classes");
	MUST(ASK(ADD_LISTS, add_lists, .cls = sym("Pair"), .protocols = 1));
	EXPECT_TEXT(grown(seen), "classes");
	MUST(ASK(SET_VERSION, set_version, .cls = sym("Pair"), .version = 1));
	EXPECT_TEXT(grown(seen), "classes");
	MUST(ASK(DISPOSE_PAIR, subject, .cls = sym("Pair")));
	EXPECT_TEXT(grown(seen), "names classes");
}

static struct kunit_case arena_cases[] = {
	KUNIT_CASE(grows_by_zeroed_contiguous_chunks),
	KUNIT_CASE(table_may_be_larger_than_a_granule),
	KUNIT_CASE(tables_leave_the_last_quarter_to_selectors),
	KUNIT_CASE(no_table_spans_two_extents),
	KUNIT_CASE(later_extents_hold_selectors_and_tables),
	KUNIT_CASE(no_bound_is_read_back_from_a_table),
	KUNIT_CASE(generations_grow_with_changes_only),
	{}
};

FAKE_SUITE(arena);

static void selector_is_the_address_of_its_one_name(struct kunit *test)
{
	static const char *const names[] = { "a", "a:", "",
					     "gr\xc3\xb6\xc3\x9f:" };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		u64 selector;

		KUNIT_EXPECT_EQ(test,
				get_selector(sym(names[i]),
					     KOBJC_SELECTOR_EXISTING),
				-ENOMSG);
		selector = fake_selector(names[i]);
		KUNIT_EXPECT_GT(test, selector, FAKE_ARENA);
		EXPECT_TEXT(fake_text(selector), names[i]);

		MUST(get_selector(selector, KOBJC_SELECTOR_EXISTING));
		KUNIT_EXPECT_EQ(test, fake.reply.get_selector.selector,
				selector);
	}
}

/* Enough of them, and of such lengths, as to fill more than one granule. */
static void neighbours_hash_to_neighbouring_buckets(struct kunit *test)
{
	const unsigned int count = 200, mask = 63 * sizeof(struct kobjc_bucket);
	u64 *selectors = fake_alloc(count * sizeof(*selectors));
	u64 *names = fake_alloc(count * sizeof(*names));
	unsigned int i;

	for (i = 0; i < count; i++) {
		names[i] = fake_long_name(i * 37 % 801, 'n');
		MUST(get_selector(names[i], 0));
		selectors[i] = fake.reply.get_selector.selector;
	}
	KUNIT_EXPECT_NE(test, selectors[0] / GRANULE,
			selectors[count - 1] / GRANULE);

	for (i = 0; i < count; i++) {
		KUNIT_ASSERT_STREQ(test, fake_text(selectors[i]),
				   fake_text(names[i]));
		KUNIT_ASSERT_EQ(test, (selectors[i] - selectors[0]) & mask,
				(i * sizeof(struct kobjc_bucket)) & mask);
	}
}

static void names_with_one_hash_stay_apart(struct kunit *test)
{
	const char *one = "m25999", *other = "m146216";
	siphash_key_t *secret = &fake.rt->selectors.secret;
	u64 selector;

	*secret = (siphash_key_t){};
	KUNIT_ASSERT_EQ(test, (u32)siphash(one, strlen(one), secret),
			(u32)siphash(other, strlen(other), secret));

	selector = fake_selector(one);
	EXPECT_TEXT(fake_text(fake_selector(other)), other);
	KUNIT_EXPECT_EQ(test, fake_selector(one), selector);
}

static void other_addresses_are_not_selectors(struct kunit *test)
{
	u64 selector = fake_selector("aNameThatTakesMoreThanOneCell");
	const u64 impostors[] = {
		sym("load"),
		selector + 1,
		selector + KOBJC_CELL_SIZE,
		selector + SZ_4G,
		FAKE_ARENA,
		FAKE_ARENA + fake.rt->arena.used,
		FAKE_ARENA + fake.rt->arena.size,
	};
	unsigned int i;

	MUST(fake_allocate("Root", NULL));
	for (i = 0; i < ARRAY_SIZE(impostors); i++)
		EXPECT_REFUSAL(ASK(LOOKUP, lookup, .cls = sym("Root"),
				   .selector = impostors[i]),
			       -ENOMSG, impostors[i]);
	EXPECT_REFUSAL(get_selector(FAKE_UNMAPPED, 0), -EFAULT, FAKE_UNMAPPED);
}

static struct kunit_case selector_cases[] = {
	KUNIT_CASE(selector_is_the_address_of_its_one_name),
	KUNIT_CASE(neighbours_hash_to_neighbouring_buckets),
	KUNIT_CASE(names_with_one_hash_stay_apart),
	KUNIT_CASE(other_addresses_are_not_selectors),
	{}
};

FAKE_SUITE(selector);
