// SPDX-License-Identifier: GPL-2.0-only
/* How many buckets a send tries, whatever the shape of the class. */

#include <linux/prandom.h>

#include "fake.h"

#define MAX_SENT 350

struct subject {
	const char *name;
	u64 table;
	u32 count;
	u64 selectors[MAX_SENT];
};

static struct rnd_state chance;

static u32 between(u32 low, u32 high)
{
	return low + prandom_u32_state(&chance) % (high - low + 1);
}

/* Registers a name of @length bytes, by way of the one buffer at @text. */
static u64 new_selector(char *text, u32 length)
{
	sprintf(text, "%0*lu", length, fake.rt->stats.selectors);
	MUST(ASK(GET_SELECTOR, get_selector, .name = fake_address(text)));
	return fake.reply.get_selector.selector;
}

static struct subject *new_subject(u32 number)
{
	struct subject *cls = fake_alloc(sizeof(*cls));

	cls->name = fake_text(fake_symbol("C%u", number));
	MUST(fake_allocate(cls->name, NULL));
	return cls;
}

/* The class has no method, so each miss fills one bucket. */
static void send(struct subject *cls, u64 selector)
{
	MUST(ASK(LOOKUP, lookup, .header.flags = KOBJC_LOOKUP_INITIALIZE,
		 .cls = sym(cls->name), .selector = selector));
	cls->table = fake.reply.lookup.table;
	cls->selectors[cls->count++] = selector;
}

/* Counts as objc_msgSend would, by the uapi alone. */
static u32 probes(u64 address, u64 selector)
{
	const struct kobjc_table *table = fake_at(address);
	const struct kobjc_bucket *bucket;
	u32 count = 0;

	do {
		bucket = (void *)table->buckets +
			 ((selector + count++ * sizeof(*bucket)) & table->mask);
		KUNIT_ASSERT_NE(fake.test, bucket->selector, 0);
	} while (bucket->selector != selector);
	return count;
}

static u32 total_probes(const struct subject *cls)
{
	u32 total = 0, i;

	for (i = 0; i < cls->count; i++) {
		u32 count = probes(cls->table, cls->selectors[i]);

		KUNIT_ASSERT_LE(fake.test, count, 8);
		total += count;
	}
	return total;
}

/* Each source gives a run of selectors, with others registered in between. */
static void classes_of_many_sources_stay_quick(struct kunit *test)
{
	u32 number, entries = 0, buckets = 0;
	char *text = fake_alloc(64);

	prandom_seed_state(&chance, 1);
	for (number = 0; number < 40; number++) {
		struct subject *cls = new_subject(number);
		u32 methods = between(80, MAX_SENT), left;

		while (cls->count < methods) {
			left = min(between(3, 60), methods - cls->count);
			while (left--) {
				send(cls, new_selector(text, between(8, 50)));
				KUNIT_ASSERT_LE(test, 2 * total_probes(cls),
						3 * cls->count);
			}
			for (left = between(0, 200); left; left--)
				new_selector(text, between(8, 50));
		}
		entries += cls->count;
		buckets += fake_record(cls->name)->buckets;
	}
	/* It is where the names lie that does it, and not huge tables. */
	KUNIT_EXPECT_LE(test, buckets, 4 * entries);
}

static void one_run_never_collides_and_shares_lines(struct kunit *test)
{
	struct subject *cls = new_subject(0);
	char *text = fake_alloc(64);
	u32 i;

	prandom_seed_state(&chance, 2);
	for (i = 0; i < 48; i++)
		send(cls, new_selector(text, between(8, 50)));

	KUNIT_EXPECT_EQ(test, total_probes(cls), cls->count);
	KUNIT_EXPECT_EQ(test, fake_record(cls->name)->buckets, 64);
	for (i = 1; i < cls->count; i++)
		KUNIT_EXPECT_EQ(test,
				(cls->selectors[i] - cls->selectors[i - 1]) %
					SZ_1K,
				sizeof(struct kobjc_bucket));
}

/* Returns a new selector that collides with @other in up to 1,024 buckets. */
static u64 rival_of(u64 other, char *text)
{
	u64 selector;

	do
		selector = new_selector(text, 8);
	while ((selector - other) % SZ_16K);
	return selector;
}

static void aimed_selectors_do_not_blow_a_table_up(struct kunit *test)
{
	struct subject *cls = new_subject(0);
	const struct kobjc_bucket_record *bucket;
	char *text = fake_alloc(64);
	u32 listed = 0;

	send(cls, new_selector(text, 8));
	while (cls->count < 12)
		send(cls, rival_of(cls->selectors[0], text));

	KUNIT_EXPECT_EQ(test, fake_record(cls->name)->used_buckets, cls->count);
	KUNIT_EXPECT_LT(test, fake_record(cls->name)->buckets,
			2 * KOBJC_MAX_SPARSENESS * cls->count);

	/* Inspection counts the same probes. */
	for (bucket = (void *)fake_inspect(cls->name); bucket->record.size;
	     bucket = (void *)bucket + bucket->record.size) {
		const char *name = (void *)bucket + bucket->record.text;

		if (bucket->record.kind != KOBJC_RECORD_BUCKET)
			continue;
		KUNIT_EXPECT_EQ(test, bucket->probes,
				probes(cls->table, fake_selector(name)));
		listed += bucket->probes;
	}
	KUNIT_EXPECT_EQ(test, listed, 12 * 13 / 2);
}

/* Each would walk the whole chain under a spinlock, with no chance to sleep. */
static void refill_leaves_out_aimed_selectors(struct kunit *test)
{
	struct subject *cls = new_subject(0);
	char *text = fake_alloc(64);
	u64 selector = new_selector(text, 8);
	u32 i;

	for (; cls->count < 12; selector = rival_of(selector, text)) {
		MUST(ASK(ADD_METHOD, add_method, .cls = sym(cls->name),
			 .selector = selector, .imp = sym("imp"),
			 .method = fake_address(
				 fake_alloc(sizeof(struct kobjc_method)))));
		send(cls, selector);
	}
	MUST(ASK(FLUSH, subject));
	send(cls, selector);

	for (i = 0; i < 12; i++) {
		selector = cls->selectors[i];
		EXPECT_TEXT(fake_text(fake_probe(cls->table, selector)),
			    probes(cls->table, selector) <= 8 ? "imp" :
								"(miss)");
	}
}

static void sent_selector_gets_its_bucket_before_a_guess(struct kunit *test)
{
	char *text = fake_alloc(64), methods[64];
	u64 guess = fake_selector("guess"), sent = rival_of(guess, text), table;
	const char *message = fake_text(fake_symbol("-%s", fake_text(sent)));

	sprintf(methods, "-first -guess %s", message);
	fake_class("Root", NULL, methods);
	fake_class("Sub", "Root", "");
	fake_map();
	fake_send("Root", message);

	fake_send("Sub", "-first");
	table = fake.reply.lookup.table;
	KUNIT_EXPECT_EQ(test, probes(table, sent), 1);
	KUNIT_EXPECT_GT(test, probes(table, guess), 1);
}

static struct kunit_case probe_cases[] = {
	KUNIT_CASE(classes_of_many_sources_stay_quick),
	KUNIT_CASE(one_run_never_collides_and_shares_lines),
	KUNIT_CASE(aimed_selectors_do_not_blow_a_table_up),
	KUNIT_CASE(refill_leaves_out_aimed_selectors),
	KUNIT_CASE(sent_selector_gets_its_bucket_before_a_guess),
	{}
};

FAKE_SUITE(probe);
