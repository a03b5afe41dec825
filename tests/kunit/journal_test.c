// SPDX-License-Identifier: GPL-2.0-only
/* What each change enters in the journal. */

#include "base/reader.h"
#include "fake.h"

static u64 entries_seen;

static const char *subject_text(u64 subject)
{
	const struct kobjc_method *method = fake_at(subject);

	if (subject == KOBJC_CHANGED_ALL)
		return "*";
	if (subject == KOBJC_CHANGED_LISTS)
		return "lists";
	if (subject == KOBJC_CHANGED_VERSION)
		return "version";
	return fake_text(subject >= FAKE_ARENA ? subject : method->imp);
}

/* The entries since the last call, as "class:subject". */
static const char *news(void)
{
	const struct kobjc_arena_header *header = fake_at(FAKE_ARENA);

	for (; entries_seen < header->generation; entries_seen++) {
		const struct kobjc_change *change =
			&header->journal[entries_seen % KOBJC_JOURNAL_SIZE];

		fake_log("%s:%s", change->cls ? fake_text(change->cls) : "*",
			 subject_text(change->subject));
	}
	return fake_take_log();
}

static void map_chain(void)
{
	fake_class("Root", NULL, "-a");
	fake_class("Sub", "Root", "-b");
	fake_class("Leaf", "Sub", "");
	fake_map();
	fake_realize("Leaf");
	entries_seen = 0;
	EXPECT_TEXT(news(), "");
}

static void change_is_entered_for_every_heir(struct kunit *test)
{
	map_chain();
	MUST(fake_add_method("Sub", "-b", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_TEXT(news(), "Sub:b Leaf:b *:Sub-b");
	MUST(fake_add_method("Leaf", "-c", 0));
	EXPECT_TEXT(news(), "Leaf:c *:Added-c");
	MUST(ASK(ADD_LISTS, add_lists, .cls = sym("Sub"), .protocols = 1));
	EXPECT_TEXT(news(), "Sub:lists Leaf:lists");
	MUST(ASK(SET_VERSION, set_version, .cls = sym("Sub"), .version = 1));
	EXPECT_TEXT(news(), "Sub:version");

	fake_category("Extra", "Sub", "-d");
	fake_map();
	EXPECT_TEXT(news(), "Sub:* Leaf:*");
}

static void change_with_many_heirs_is_entered_once(struct kunit *test)
{
	unsigned int i;

	map_chain();
	for (i = 0; i < KOBJC_MAX_JOURNALED_CLASSES; i++)
		MUST(fake_allocate(fake_text(fake_symbol("C%u", i)), "Sub"));
	MUST(fake_add_method("Sub", "-c", 0));
	EXPECT_TEXT(news(), "*:c *:Added-c");
}

static void removal_is_entered_with_its_methods(struct kunit *test)
{
	map_chain();
	MUST(fake_allocate("Pair", "Root"));
	MUST(fake_add_method("Pair", "+c", 0));
	news();
	MUST(ASK(DISPOSE_PAIR, subject, .cls = sym("Pair")));
	EXPECT_TEXT(news(), "Pair:* +Pair:* *:Added+c");
}

static void some_changes_concern_everything(struct kunit *test)
{
	map_chain();
	MUST(fake_add_method("Leaf", "+resolveInstanceMethod:", 0));
	EXPECT_TEXT(news(), "*:*");

	fake_image("plugin");
	fake_category("Extra", "Leaf", "+resolveClassMethod:");
	fake_map();
	EXPECT_TEXT(news(), "*:*");
	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("plugin")));
	EXPECT_TEXT(news(), "*:*");

	MUST(ASK(SET_SUPERCLASS, set_superclass, .cls = sym("Leaf"),
		 .superclass = sym("Root")));
	KUNIT_EXPECT_NOT_NULL(test, strstr(news(), "*:*"));
}

/* Or an old answer could be memoized under the new generation. */
static void entry_overtakes_readers(struct kunit *test)
{
	struct kobjc_reader reader;

	map_chain();
	KUNIT_ASSERT_TRUE(test, kobjc_reader_start(fake.rt, &reader));
	MUST(ASK(SET_VERSION, set_version, .cls = sym("Sub"), .version = 1));
	KUNIT_EXPECT_FALSE(test, kobjc_reader_is_valid(fake.rt, &reader));
}

static struct kunit_case journal_cases[] = {
	KUNIT_CASE(change_is_entered_for_every_heir),
	KUNIT_CASE(change_with_many_heirs_is_entered_once),
	KUNIT_CASE(removal_is_entered_with_its_methods),
	KUNIT_CASE(some_changes_concern_everything),
	KUNIT_CASE(entry_overtakes_readers),
	{}
};

FAKE_SUITE(journal);
