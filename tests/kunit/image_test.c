// SPDX-License-Identifier: GPL-2.0-only
/* The class tables, images and categories, and the notices that they leave. */

#include "fake.h"

static const char *named(const char *name)
{
	int err = ASK(GET_CLASS, get_class, .subject = sym(name),
		      .header.flags = KOBJC_GET_CLASS_BY_NAME);

	KUNIT_EXPECT_TRUE(fake.test, !err || err == -ENOENT);
	return fake_text(fake.reply.get_class.info.cls);
}

static bool is_realized(const char *cls)
{
	return fake_record(cls)->flags & KOBJC_CLASS_REALIZED;
}

static int unmap(const char *image)
{
	return ASK(UNMAP_IMAGE, unmap_image, .image = sym(image));
}

static void names_lead_to_classes_and_addresses_to_both(struct kunit *test)
{
	fake_class("Root", NULL, "");
	fake_map();

	EXPECT_TEXT(named("Root"), "Root");
	EXPECT_TEXT(named("+Root"), "(none)");
	fake_realize("+Root");
	KUNIT_EXPECT_EQ(test, fake.reply.get_class.info.flags,
			KOBJC_CLASS_META | KOBJC_CLASS_REALIZED);
	EXPECT_REFUSAL(ASK(GET_CLASS, get_class, .subject = sym("Nobody")),
		       -ENOENT, sym("Nobody"));
}

static void first_class_keeps_a_name(struct kunit *test)
{
	fake_class("First", NULL, "");
	fake_class("Second", NULL, "-a +load")->name = sym("First");
	fake_map();

	KUNIT_EXPECT_EQ(test, fake.reply.header.status, KOBJC_STATUS_NOTICES);
	EXPECT_TEXT(fake_notices(), "duplicate(Second,,First)");
	EXPECT_TEXT(named("First"), "First");
	EXPECT_SEND("Second", "-a", "Second-a");
	EXPECT_TEXT(fake_load("image0"), "Second+load(Second)");
}

static void class_listed_twice_is_one_class(struct kunit *test)
{
	fake_image("one");
	fake_class("Root", NULL, "+load");
	fake_image("two");
	fake_class("Root", NULL, "+load");
	fake_map();

	EXPECT_TEXT(fake_list(NULL, KOBJC_LIST_CLASSES), "Root");
	EXPECT_TEXT(fake_notices(), "");
	EXPECT_TEXT(fake_load("one"), "Root+load(Root)");
	EXPECT_TEXT(fake_load("two"), "");
}

static void absent_ancestor_makes_classes_missing(struct kunit *test)
{
	fake_class("Root", NULL, "");
	fake_class("Leaf", "Weak", "+load");
	fake_class("Weak", "Root", "")->superclass = 0;
	fake_category("OnLeaf", "Leaf", "+load");
	fake_category("OnNothing", NULL, "+load");
	fake_map();

	KUNIT_EXPECT_EQ(test, fake.reply.map_images.missing_count, 2);
	EXPECT_TEXT(fake_list(NULL, KOBJC_LIST_MISSING), "Leaf Weak");
	EXPECT_TEXT(fake_list(NULL, KOBJC_LIST_CLASSES), "Root");
	EXPECT_TEXT(named("Leaf"), "(none)");
	EXPECT_SEND("Leaf", "-a", "(error)");
	EXPECT_TEXT(fake_load("image0"), "");
}

static struct kunit_case class_cases[] = {
	KUNIT_CASE(names_lead_to_classes_and_addresses_to_both),
	KUNIT_CASE(first_class_keeps_a_name),
	KUNIT_CASE(class_listed_twice_is_one_class),
	KUNIT_CASE(absent_ancestor_makes_classes_missing),
	{}
};

FAKE_SUITE(class);

static void references_become_selectors(struct kunit *test)
{
	u64 *first = fake_reference("a"), *other = fake_reference("b"), *second;

	fake_image("two");
	second = fake_reference("a");
	fake_map();

	KUNIT_EXPECT_EQ(test, *first, fake_selector("a"));
	KUNIT_EXPECT_EQ(test, *second, fake_selector("a"));
	KUNIT_EXPECT_EQ(test, *other, fake_selector("b"));
}

static void lazy_class_is_not_read(struct kunit *test)
{
	fake_class("Root", NULL, "-a")->lists.methods = FAKE_UNMAPPED;
	fake_category("Extra", "Root", "+b")->meta_lists.methods =
		FAKE_UNMAPPED + SZ_1K;
	fake_map();

	KUNIT_EXPECT_FALSE(test, is_realized("Root"));
	KUNIT_EXPECT_EQ(test, fake_record("Root")->rw_bytes, 0);
	EXPECT_REFUSAL(ASK(GET_CLASS, get_class, .subject = sym("Root")),
		       -EFAULT, FAKE_UNMAPPED);
}

static void load_realizes_class_and_ancestors_only(struct kunit *test)
{
	fake_class("Root", NULL, "");
	fake_class("Loads", "Root", "+load");
	fake_class("Below", "Loads", "");
	fake_class("Extended", "Root", "");
	fake_category("Extra", "Extended", "+load");
	fake_map();

	KUNIT_EXPECT_TRUE(test, is_realized("Root"));
	KUNIT_EXPECT_TRUE(test, is_realized("Loads"));
	KUNIT_EXPECT_TRUE(test, is_realized("Extended"));
	KUNIT_EXPECT_FALSE(test, is_realized("Below"));
}

static void images_of_a_batch_may_use_later_ones(struct kunit *test)
{
	fake_image("early");
	fake_class("Sub", "Root", "+load");
	fake_category("Extra", "Root", "-a");
	fake_image("late");
	fake_class("Root", NULL, "-a");
	fake_map();

	EXPECT_SEND("Sub", "-a", "Extra-a");
}

/* Spoils one word of the batch, expects nothing to come of it, and mends it. */
static void expect_spoiled(u64 *word, u64 value, int err, u64 culprit)
{
	u32 digest = fake_digest();
	u64 good = *word;

	*word = value;
	EXPECT_REFUSAL(fake_try_map(), err, culprit);
	KUNIT_EXPECT_EQ(fake.test, fake_digest(), digest);
	EXPECT_TEXT(fake_notices(), "");
	*word = good;
}

static void one_bad_word_refuses_the_whole_batch(struct kunit *test)
{
	struct kobjc_category_desc *category;
	struct kobjc_class_desc *mid, *last;
	struct kobjc_image_desc *image;
	u64 *nonlazy;

	fake_image("old");
	fake_class("Root", NULL, "-a +load");
	fake_class("Lazy", "Root", "");
	fake_map();

	fake_image("good");
	fake_reference("a");
	fake_class("Twin", "Lazy", "+load")->name = sym("Root");
	fake_category("Extra", "Root", "-a +load");
	image = fake_image("bad");
	mid = fake_class("Mid", "Root", "-b");
	last = fake_class("Last", "Mid", "-c +load");
	category = fake_category("Late", "Lazy", "-d +load");
	nonlazy = fake_at(image->nonlazy_classes);

	expect_spoiled(&image->image, sym("old"), -EEXIST, sym("old"));
	expect_spoiled(&image->classes, FAKE_UNMAPPED, -EFAULT, FAKE_UNMAPPED);
	expect_spoiled(&last->name, FAKE_UNMAPPED, -EFAULT, FAKE_UNMAPPED);
	expect_spoiled(&last->metaclass, sym("Root"), -EEXIST, sym("Root"));
	expect_spoiled(&last->superclass, sym("Nobody"), -ENOENT,
		       sym("Nobody"));
	expect_spoiled(&last->superclass, sym("+Mid"), -EINVAL, sym("+Mid"));
	expect_spoiled(&mid->superclass, sym("Mid"), -ELOOP, sym("Mid"));
	expect_spoiled(nonlazy, sym("Nobody"), -ENOENT, sym("Nobody"));
	expect_spoiled(nonlazy, sym("+Last"), -EINVAL, sym("+Last"));
	expect_spoiled(&last->lists.methods, mid->lists.methods, -EEXIST,
		       mid->lists.methods);
	expect_spoiled(&category->cls, sym("Nobody"), -ENOENT, sym("Nobody"));
	expect_spoiled(&category->cls, sym("+Lazy"), -EINVAL, sym("+Lazy"));
	expect_spoiled(&category->lists.methods, FAKE_UNMAPPED, -EFAULT,
		       FAKE_UNMAPPED);

	EXPECT_TEXT(named("Mid"), "(none)");
	EXPECT_SEND("Root", "-a", "Root-a");
	fake_map();
	EXPECT_SEND("Last", "-a", "Extra-a");
	EXPECT_SEND("Twin", "-d", "Late-d");
}

static void extend(const char *image)
{
	fake_image(image);
	fake.batch.header.flags = KOBJC_MAP_EXTEND;
}

static void image_is_extended_or_left_as_it_was(struct kunit *test)
{
	struct kobjc_class_desc *bad;
	u32 before;

	extend("app");
	fake_class("Root", NULL, "+load -old");
	fake_category("First", "Root", "+load");
	fake_map();
	before = fake_digest();

	extend("app");
	fake_class("Sub", "Root", "+load");
	fake_category("Second", "Root", "+load -old");
	bad = fake_class("Late", "Root", "+load");
	bad->meta_lists.methods = FAKE_UNMAPPED;
	KUNIT_EXPECT_EQ(test, fake_try_map(), -EFAULT);
	KUNIT_EXPECT_EQ(test, fake_digest(), before);

	bad->meta_lists = (struct kobjc_lists_desc){};
	fake_map();
	KUNIT_EXPECT_EQ(test, fake.rt->stats.images, 1);
	EXPECT_SEND("Late", "-old", "Second-old");
	EXPECT_TEXT(
		fake_load("app"),
		"Root+load(Root) Sub+load(Sub) First+load(Root) Second+load(Root)");

	extend("app");
	extend("other");
	KUNIT_EXPECT_EQ(test, fake_try_map(), -EINVAL);
}

static void senseless_class_is_refused(struct kunit *test)
{
	struct kobjc_class_desc *cls, good;

	fake_class("Root", NULL, "");
	cls = fake_class("Sub", "Root", "");
	good = *cls;

	cls->flags = KOBJC_CLASS_REALIZED;
	EXPECT_REFUSAL(fake_try_map(), -EINVAL, sym("Sub"));
	cls->flags = KOBJC_CLASS_ROOT;
	EXPECT_REFUSAL(fake_try_map(), -EINVAL, sym("Sub"));
	*cls = good;
	cls->instance_start = cls->instance_size + 1;
	EXPECT_REFUSAL(fake_try_map(), -EINVAL, sym("Sub"));
	*cls = good;
	cls->lists.methods = U64_MAX;
	cls->lists.method_count = 1;
	KUNIT_EXPECT_EQ(test, fake_try_map(), -EINVAL);
}

static void cycle_is_found_from_below(struct kunit *test)
{
	fake_class("Tail", "A", "");
	fake_class("A", "B", "");
	fake_class("B", "C", "");
	fake_class("C", "A", "");
	KUNIT_EXPECT_EQ(test, fake_try_map(), -ELOOP);
}

static void unmap_takes_classes_and_loads_but_no_selector(struct kunit *test)
{
	u64 *reference;

	fake_class("Root", NULL, "");
	fake_map();
	fake_image("plugin");
	fake_class("Plugged", "Root", "-a +load");
	fake_category("Extra", "Root", "+load");
	reference = fake_reference("a");
	fake_map();
	EXPECT_SEND("Plugged", "-a", "Plugged-a");
	EXPECT_TEXT(fake_load_step("plugin"), "Plugged+load(Plugged)");

	MUST(unmap("plugin"));
	EXPECT_TEXT(fake_load(NULL), "");
	EXPECT_TEXT(named("Plugged"), "(none)");
	EXPECT_SEND("Plugged", "-a", "(error)");
	KUNIT_EXPECT_EQ(test, fake_selector("a"), *reference);
	EXPECT_REFUSAL(unmap("plugin"), -ENOENT, sym("plugin"));

	fake_image("plugin");
	fake_class("Plugged", "Root", "");
	fake_map();
	EXPECT_SEND("Plugged", "-a", "(forward)");
}

static void realized_orphan_keeps_its_own_methods(struct kunit *test)
{
	fake_image("plugin");
	fake_class("Root", NULL, "-a");
	fake_image("program");
	fake_class("Sub", "Root", "-b");
	fake_map();
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "+a", "Root-a");

	MUST(unmap("plugin"));
	EXPECT_TEXT(fake_notices(), "orphan(Sub,Root,)");
	EXPECT_SEND("Sub", "-a", "(forward)");
	EXPECT_SEND("Sub", "+a", "(forward)");
	EXPECT_SEND("Sub", "-b", "Sub-b");
}

static void unrealized_orphan_ignores_a_new_class(struct kunit *test)
{
	fake_image("plugin");
	fake_class("Root", NULL, "-a");
	fake_image("program");
	fake_class("Sub", "Root", "-b");
	fake_class("Leaf", "Sub", "");
	fake_map();
	MUST(unmap("plugin"));
	EXPECT_TEXT(fake_notices(), "orphan(Sub,Root,)");

	/* At the old address, where it would close a cycle. */
	fake_image("plugin");
	fake_class("Root", "Leaf", "-a");
	fake_map();
	EXPECT_SEND("Leaf", "-a", "(forward)");
	EXPECT_SEND("Root", "-b", "Sub-b");
}

static struct kunit_case image_cases[] = {
	KUNIT_CASE(references_become_selectors),
	KUNIT_CASE(lazy_class_is_not_read),
	KUNIT_CASE(load_realizes_class_and_ancestors_only),
	KUNIT_CASE(images_of_a_batch_may_use_later_ones),
	KUNIT_CASE(one_bad_word_refuses_the_whole_batch),
	KUNIT_CASE(image_is_extended_or_left_as_it_was),
	KUNIT_CASE(senseless_class_is_refused),
	KUNIT_CASE(cycle_is_found_from_below),
	KUNIT_CASE(unmap_takes_classes_and_loads_but_no_selector),
	KUNIT_CASE(realized_orphan_keeps_its_own_methods),
	KUNIT_CASE(unrealized_orphan_ignores_a_new_class),
	{}
};

FAKE_SUITE(image);

static void last_category_wins_and_hidden_methods_stay(struct kunit *test)
{
	fake_class("Root", NULL, "-a -b +a");
	fake_category("First", "Root", "-a -b +a");
	fake_category("Second", "Root", "-a");
	fake_image("later");
	fake_category("Third", "Root", "-a");
	fake_map();

	EXPECT_SEND("Root", "-a", "Third-a");
	EXPECT_SEND("Root", "-b", "First-b");
	EXPECT_SEND("Root", "+a", "First+a");
	EXPECT_TEXT(fake_list("Root", KOBJC_LIST_METHODS),
		    "Third-a Second-a First-a First-b Root-a Root-b");
}

static void late_category_flushes_descendants(struct kunit *test)
{
	fake_class("Root", NULL, "-a");
	fake_class("Sub", "Root", "");
	fake_map();
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "-b", "(forward)");
	EXPECT_SEND("Sub", "+a", "Root-a");

	fake_image("plugin");
	fake_category("Extra", "Root", "-a -b");
	fake_map();
	EXPECT_SEND("Sub", "-a", "Extra-a");
	EXPECT_SEND("Sub", "-b", "Extra-b");
	EXPECT_SEND("Sub", "+a", "Extra-a");

	MUST(unmap("plugin"));
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "-b", "(forward)");
	EXPECT_SEND("Sub", "+a", "Root-a");
	KUNIT_EXPECT_EQ(test, fake_record("Root")->rw_ext_bytes, 0);
}

static void queued_category_goes_with_its_image(struct kunit *test)
{
	fake_class("Root", NULL, "-a");
	fake_image("plugin");
	fake_category("Extra", "Root", "-a");
	fake_map();

	MUST(unmap("plugin"));
	EXPECT_SEND("Root", "-a", "Root-a");
}

static void category_does_not_pass_to_a_new_class(struct kunit *test)
{
	fake_image("plugin");
	fake_class("Root", NULL, "");
	fake_image("program");
	fake_category("Extra", "Root", "-a +load");
	fake_map();
	MUST(unmap("plugin"));

	fake_image("plugin");
	fake_class("Root", NULL, "");
	fake_map();
	EXPECT_SEND("Root", "-a", "(forward)");
	EXPECT_TEXT(fake_load("program"), "");
	MUST(unmap("program"));
}

static void protocols_and_properties_go_in_front(struct kunit *test)
{
	struct kobjc_class_desc *cls = fake_class("Root", NULL, "");
	struct kobjc_category_desc *category =
		fake_category("Extra", "Root", "");

	cls->lists.protocols = sym("Own");
	cls->lists.properties = sym("own");
	category->lists.protocols = sym("Adopted");
	category->meta_lists.properties = sym("shared");
	fake_map();

	EXPECT_TEXT(fake_list("Root", KOBJC_LIST_PROTOCOLS), "Adopted Own");
	EXPECT_TEXT(fake_list("Root", KOBJC_LIST_PROPERTIES), "own");
	EXPECT_TEXT(fake_list("+Root", KOBJC_LIST_PROPERTIES), "shared");
}

/* After the first removal, a flush passes over the classes that it has seen. */
static void many_categories_go_at_once(struct kunit *test)
{
	static const char *const classes[] = { "Sub", "Root", "Other" };
	unsigned int i;

	fake_class("Root", NULL, "-a");
	fake_class("Sub", "Root", "");
	fake_class("Other", "Root", "");
	fake_image("plugin");
	for (i = 0; i < 30; i++)
		fake_category(fake_text(fake_symbol("Extra%u", i)),
			      classes[i % ARRAY_SIZE(classes)], "-a +a");
	fake_map();
	EXPECT_SEND("Sub", "-a", "Extra27-a");
	EXPECT_SEND("Root", "+a", "Extra28+a");
	EXPECT_SEND("Other", "-a", "Extra29-a");

	MUST(unmap("plugin"));
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Root", "+a", "Root-a");
	EXPECT_SEND("Other", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, fake.rt->stats.extended, 0);
}

static struct kunit_case category_cases[] = {
	KUNIT_CASE(last_category_wins_and_hidden_methods_stay),
	KUNIT_CASE(late_category_flushes_descendants),
	KUNIT_CASE(queued_category_goes_with_its_image),
	KUNIT_CASE(category_does_not_pass_to_a_new_class),
	KUNIT_CASE(protocols_and_properties_go_in_front),
	KUNIT_CASE(many_categories_go_at_once),
	{}
};

FAKE_SUITE(category);

static const char *notices_with(u32 flags)
{
	struct kobjc_create settings = fake_settings();

	settings.header.flags = flags;
	MUST(fake_create(&settings, SZ_64M));
	fake_class("Root", NULL, "-a +load");
	fake_category("Extra", "Root", "-a -b +load");
	fake_map();
	return fake_notices();
}

static void diagnostics_come_only_when_asked_for(struct kunit *test)
{
	EXPECT_TEXT(notices_with(0), "");
	EXPECT_TEXT(
		notices_with(KOBJC_CREATE_NOTICE_SETUP),
		"realized(Root,,) attached(Root,Extra,) attached(+Root,Extra,)");
	EXPECT_TEXT(notices_with(KOBJC_CREATE_NOTICE_REPLACED),
		    "replaced(Root,Extra,a)");
}

static void name_is_cut_short_and_outlives_its_class(struct kunit *test)
{
	u64 name = fake_long_name(KOBJC_NOTICE_TEXT_SIZE, 'n');

	fake_class("First", NULL, "")->name = name;
	fake_class("Second", NULL, "")->name = name;
	fake_map();
	MUST(unmap("image0"));

	MUST(ASK(NOTICE, notice));
	KUNIT_EXPECT_EQ(test, fake.reply.notice.cls, sym("Second"));
	EXPECT_TEXT(fake.reply.notice.name, fake_text(name + 1));
}

static struct kunit_case notice_cases[] = {
	KUNIT_CASE(diagnostics_come_only_when_asked_for),
	KUNIT_CASE(name_is_cut_short_and_outlives_its_class),
	{}
};

FAKE_SUITE(notice);
