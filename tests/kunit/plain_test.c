// SPDX-License-Identifier: GPL-2.0-only
/* The bits in a table's header that stand for the plain methods. */

#include "family.h"

#define A BIT(0)
#define B BIT(1)

static int create_with(const char *second_imp, u32 count)
{
	struct kobjc_plain_method *methods = fake_alloc(2 * sizeof(*methods));
	struct kobjc_create settings = fake_settings();

	methods[0] = (struct kobjc_plain_method){ sym("a"), sym("Root-a") };
	methods[1] = (struct kobjc_plain_method){ sym("b"), sym(second_imp) };
	settings.plain_methods = fake_address(methods);
	settings.plain_count = count;
	return fake_create(&settings, SZ_64M);
}

static u32 bits_of(u64 table)
{
	return ((const struct kobjc_table *)fake_at(table))->plain;
}

static u64 warm_table(const char *cls)
{
	table_after(cls, "-a");
	return table_after(cls, "-b");
}

static void senseless_methods_are_refused(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, create_with("(miss)", 2), -EINVAL);
	KUNIT_EXPECT_EQ(test, create_with("(forward)", 2), -EINVAL);
	KUNIT_EXPECT_EQ(test,
			create_with("Root-b", KOBJC_MAX_PLAIN_METHODS + 1),
			-EINVAL);
}

static void a_bit_follows_its_bucket(struct kunit *test)
{
	u64 leaf, other;

	MUST(create_with("Root-b", 2));
	map_family();
	leaf = warm_table("Leaf");
	other = warm_table("Other");
	KUNIT_EXPECT_EQ(test, bits_of(leaf), A);
	KUNIT_EXPECT_EQ(test, bits_of(other), A | B);

	MUST(fake_add_method("Sub", "-a", 0));
	KUNIT_EXPECT_EQ(test, bits_of(leaf), 0);
	KUNIT_EXPECT_EQ(test, bits_of(other), A | B);

	MUST(ASK(FLUSH, subject));
	KUNIT_EXPECT_EQ(test, bits_of(other), 0);
	KUNIT_EXPECT_EQ(test, bits_of(warm_table("Other")), A | B);
}

static void bits_move_to_a_larger_table(struct kunit *test)
{
	u64 first, next;
	unsigned int i;

	MUST(create_with("Root-b", 2));
	map_family();
	first = warm_table("Other");
	for (i = 0, next = first; i < 100 && next == first; i++)
		next = table_after("Other", numbered(i));
	KUNIT_ASSERT_NE(test, next, first);
	KUNIT_EXPECT_EQ(test, bits_of(first), 0);
	KUNIT_EXPECT_EQ(test, bits_of(next), A | B);
}

static struct kunit_case plain_cases[] = {
	KUNIT_CASE(senseless_methods_are_refused),
	KUNIT_CASE(a_bit_follows_its_bucket),
	KUNIT_CASE(bits_move_to_a_larger_table),
	{}
};

FAKE_SUITE(plain);
