// SPDX-License-Identifier: GPL-2.0-only
/* Classes that are made, changed and disposed of at run time. */

#include "class/table.h"
#include "fake.h"

static void map_family(void)
{
	fake_class("Root", NULL, "-a -b");
	fake_class("Left", "Root", "-side +side");
	fake_class("Right", "Root", "-side +side");
	fake_class("Leaf", "Left", "");
	fake_map();
}

static int get_named(const char *name)
{
	return ASK(GET_CLASS, get_class, .subject = sym(name),
		   .header.flags = KOBJC_GET_CLASS_BY_NAME);
}

static int dispose(const char *cls)
{
	return ASK(DISPOSE_PAIR, subject, .cls = sym(cls));
}

static int duplicate(const char *original, const char *methods)
{
	return ASK(DUPLICATE, duplicate, .original = sym(original),
		   .cls = sym("Copy"), .name = sym("Copy"),
		   .lists = fake_lists("Copy", methods, '-'));
}

static void pair_works_at_once_and_is_named_later(struct kunit *test)
{
	map_family();
	MUST(fake_allocate("Pair", "Left"));
	KUNIT_EXPECT_EQ(test, fake.reply.allocate_pair.info.flags,
			KOBJC_CLASS_REALIZED | KOBJC_CLASS_ALLOCATED |
				KOBJC_CLASS_CONSTRUCTING);
	EXPECT_SEND("Pair", "+side", "Left+side");
	KUNIT_EXPECT_EQ(test, get_named("Pair"), -ENOENT);
	EXPECT_TEXT(fake_list(NULL, KOBJC_LIST_CLASSES),
		    "Root Left Right Leaf");

	MUST(ASK(REGISTER_PAIR, register_pair, .cls = sym("Pair"),
		 .instance_size = 40));
	MUST(get_named("Pair"));
	KUNIT_EXPECT_EQ(test, fake.reply.get_class.info.instance_size, 40);
	MUST(fake_allocate("Below", "Pair"));
	KUNIT_EXPECT_EQ(test, fake.reply.allocate_pair.info.instance_size, 40);
}

static void allocate_and_register_refusals(struct kunit *test)
{
	map_family();
	MUST(fake_allocate("Pair", "Root"));

	EXPECT_REFUSAL(fake_allocate("Pair", "Root"), -EEXIST, sym("Pair"));
	EXPECT_REFUSAL(ASK(ALLOCATE_PAIR, allocate_pair, .cls = sym("New"),
			   .metaclass = sym("+New"), .name = sym("Leaf")),
		       -EEXIST, sym("Leaf"));
	EXPECT_REFUSAL(fake_allocate("New", "Pair"), -EINVAL, sym("Pair"));
	EXPECT_REFUSAL(fake_allocate("New", "+Root"), -EINVAL, sym("+Root"));

	EXPECT_REFUSAL(ASK(REGISTER_PAIR, register_pair, .cls = sym("Pair")),
		       -EINVAL, sym("Pair"));
	EXPECT_REFUSAL(fake_register("Root"), -EINVAL, sym("Root"));
	MUST(fake_register("Pair"));
	EXPECT_REFUSAL(fake_register("Pair"), -EALREADY, sym("Pair"));
}

static void name_taken_meanwhile_gives_a_notice(struct kunit *test)
{
	MUST(fake_allocate("Pair", NULL));
	fake_class("Compiled", NULL, "")->name = sym("Pair");
	fake_map();

	MUST(fake_register("Pair"));
	EXPECT_TEXT(fake_notices(), "duplicate(Pair,,Compiled)");
	MUST(dispose("Pair"));
	MUST(get_named("Pair"));
	EXPECT_TEXT(fake_text(fake.reply.get_class.info.cls), "Compiled");
}

static void
disposal_gives_back_all_but_selectors_and_a_cache(struct kunit *test)
{
	unsigned long bytes;
	int round;

	fake_selector("a");
	/* The second round reuses the first one's. */
	bytes = fake.rt->stats.bytes + sizeof(struct kobjc_cache);
	for (round = 0; round < 2; round++) {
		MUST(fake_allocate("Pair", NULL));
		EXPECT_SEND("Pair", "+a", "(forward)");
		MUST(fake_add_method("Pair", "-a", 0));
		MUST(fake_register("Pair"));
		EXPECT_SEND("Pair", "+a", "Added-a");

		MUST(dispose("Pair"));
		EXPECT_SEND("Pair", "+a", "(error)");
		KUNIT_EXPECT_EQ(test, get_named("Pair"), -ENOENT);
		KUNIT_EXPECT_EQ(test, fake.rt->stats.bytes, bytes);
	}
}

static void disposal_refusals(struct kunit *test)
{
	map_family();
	MUST(fake_allocate("Pair", "Root"));
	MUST(fake_register("Pair"));
	EXPECT_REFUSAL(dispose("Root"), -EINVAL, sym("Root"));
	EXPECT_REFUSAL(dispose("+Pair"), -EINVAL, sym("+Pair"));

	MUST(fake_allocate("Below", "Pair"));
	EXPECT_REFUSAL(dispose("Pair"), -EBUSY, sym("Pair"));
	MUST(dispose("Below"));

	MUST(duplicate("Pair", ""));
	EXPECT_REFUSAL(dispose("Pair"), -EBUSY, sym("Pair"));
	MUST(dispose("Copy"));

	MUST(fake_add_method("Pair", "+initialize", 0));
	EXPECT_TEXT(fake_step("Pair", "-a", KOBJC_LOOKUP_INITIALIZE),
		    "Added+initialize(Pair)");
	EXPECT_REFUSAL(dispose("Pair"), -EBUSY, sym("Pair"));
	MUST(fake_report("Pair"));
	MUST(dispose("Pair"));
}

static void dead_initializer_does_not_prevent_disposal(struct kunit *test)
{
	MUST(fake_allocate("Pair", NULL));
	MUST(fake_add_method("Pair", "+initialize", 0));
	fake.thread = fake_thread_start();
	EXPECT_TEXT(fake_step("Pair", "-a", KOBJC_LOOKUP_INITIALIZE),
		    "Added+initialize(Pair)");
	fake_thread_exit(fake.thread);
	MUST(dispose("Pair"));
}

static void duplicate_shares_the_metaclass_only(struct kunit *test)
{
	map_family();
	MUST(ASK(SET_VERSION, set_version, .cls = sym("Left"), .version = -7));
	MUST(duplicate("Left", "-side"));
	MUST(fake_add_method("Left", "-later", 0));

	MUST(get_named("Copy"));
	KUNIT_EXPECT_EQ(test, fake.reply.get_class.version, -7);
	EXPECT_TEXT(fake_text(fake_record("Copy")->peer), "+Left");
	EXPECT_SEND("Copy", "-side", "Copy-side");
	EXPECT_SEND("Copy", "-a", "Root-a");
	EXPECT_SEND("Copy", "-later", "(forward)");

	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("image0")));
	KUNIT_EXPECT_EQ(test, get_named("Copy"), -ENOENT);
}

static void unrealized_subclass_prevents_disposal(struct kunit *test)
{
	MUST(fake_allocate("Pair", NULL));
	MUST(fake_register("Pair"));
	fake_class("Sub", "Pair", "");
	fake_map();

	EXPECT_REFUSAL(dispose("Pair"), -EBUSY, sym("Pair"));
	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("image0")));
	MUST(dispose("Pair"));
}

static struct kunit_case pair_cases[] = {
	KUNIT_CASE(pair_works_at_once_and_is_named_later),
	KUNIT_CASE(allocate_and_register_refusals),
	KUNIT_CASE(name_taken_meanwhile_gives_a_notice),
	KUNIT_CASE(disposal_gives_back_all_but_selectors_and_a_cache),
	KUNIT_CASE(disposal_refusals),
	KUNIT_CASE(dead_initializer_does_not_prevent_disposal),
	KUNIT_CASE(duplicate_shares_the_metaclass_only),
	KUNIT_CASE(unrealized_subclass_prevents_disposal),
	{}
};

FAKE_SUITE(pair);

static int exchange(u64 method, u64 other)
{
	return ASK(METHOD_IMP, method_imp, .method = method, .other = other,
		   .header.flags = KOBJC_METHOD_EXCHANGE);
}

static int move(const char *cls, const char *super)
{
	return ASK(SET_SUPERCLASS, set_superclass, .cls = sym(cls),
		   .superclass = sym(super));
}

static void added_method_overrides_but_does_not_replace(struct kunit *test)
{
	const struct kobjc_add_method *reply = &fake.reply.add_method;
	u64 own;

	map_family();
	own = fake_method("Left", "-side");
	EXPECT_SEND("Leaf", "-a", "Root-a");

	MUST(fake_add_method("Left", "-a", 0));
	KUNIT_EXPECT_EQ(test, reply->existing, 0);
	EXPECT_SEND("Leaf", "-a", "Added-a");
	EXPECT_SEND("Right", "-a", "Root-a");

	MUST(fake_add_method("Left", "-side", 0));
	KUNIT_EXPECT_EQ(test, reply->existing, own);
	EXPECT_SEND("Leaf", "-side", "Left-side");

	MUST(fake_add_method("Left", "-side", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_TEXT(fake_text(reply->previous_imp), "Left-side");
	EXPECT_SEND("Leaf", "-side", "Added-side");
}

static void new_imp_reaches_every_heir(struct kunit *test)
{
	u64 method;

	map_family();
	method = fake_method("Root", "-a");
	EXPECT_SEND("Leaf", "-a", "Root-a");
	EXPECT_SEND("Leaf", "+a", "Root-a");

	MUST(ASK(METHOD_IMP, method_imp, .header.flags = KOBJC_METHOD_SET,
		 .method = method, .imp = sym("new")));
	EXPECT_TEXT(fake_text(fake.reply.method_imp.imp), "Root-a");
	EXPECT_SEND("Leaf", "-a", "new");
	EXPECT_SEND("Leaf", "+a", "new");
	MUST(ASK(METHOD_IMP, method_imp, .method = method));
	EXPECT_TEXT(fake_text(fake.reply.method_imp.imp), "new");
}

static void exchange_is_both_or_neither(struct kunit *test)
{
	u64 left, right;

	map_family();
	left = fake_method("Left", "-side");
	right = fake_method("Right", "+side");

	EXPECT_REFUSAL(exchange(left, right + 1), -ENOENT, right + 1);
	MUST(exchange(left, left));
	EXPECT_SEND("Leaf", "-side", "Left-side");
	EXPECT_SEND("Right", "+side", "Right+side");

	MUST(exchange(left, right));
	EXPECT_SEND("Leaf", "-side", "Right+side");
	EXPECT_SEND("Right", "+side", "Left-side");
}

static void new_superclass_serves_both_halves(struct kunit *test)
{
	map_family();
	EXPECT_SEND("Leaf", "-side", "Left-side");
	EXPECT_SEND("Leaf", "+side", "Left+side");

	MUST(move("Leaf", "Right"));
	EXPECT_SEND("Leaf", "-side", "Right-side");
	EXPECT_SEND("Leaf", "+side", "Right+side");
	MUST(fake_add_method("Right", "+side", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_SEND("Leaf", "+side", "Added+side");
}

static void move_refusals(struct kunit *test)
{
	map_family();
	EXPECT_REFUSAL(move("Left", "Left"), -ELOOP, sym("Left"));
	EXPECT_REFUSAL(move("Root", "Leaf"), -ELOOP, sym("Leaf"));
	EXPECT_REFUSAL(move("+Leaf", "Right"), -EINVAL, sym("+Leaf"));
	EXPECT_REFUSAL(move("Leaf", "+Right"), -EINVAL, sym("+Right"));
	EXPECT_SEND("Leaf", "+side", "Left+side");
}

static void added_lists_go_in_front(struct kunit *test)
{
	fake_class("Root", NULL, "")->lists.protocols = sym("Own");
	fake_map();

	MUST(ASK(ADD_LISTS, add_lists, .cls = sym("Root"),
		 .protocols = sym("Added"), .properties = sym("added")));
	EXPECT_TEXT(fake_list("Root", KOBJC_LIST_PROTOCOLS), "Added Own");
	EXPECT_TEXT(fake_list("Root", KOBJC_LIST_PROPERTIES), "added");
	KUNIT_EXPECT_EQ(test, ASK(ADD_LISTS, add_lists, .cls = sym("Root")),
			-EINVAL);
}

static void version_outlives_the_last_category(struct kunit *test)
{
	map_family();
	fake_image("plugin");
	fake_category("Extra", "Root", "-c");
	fake_map();

	MUST(ASK(SET_VERSION, set_version, .cls = sym("Root"), .version = 3));
	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("plugin")));
	fake_realize("Root");
	KUNIT_EXPECT_EQ(test, fake.reply.get_class.version, 3);
	fake_realize("Left");
	KUNIT_EXPECT_EQ(test, fake.reply.get_class.version, 0);
}

static void moved_class_is_flushed_with_its_new_ancestors(struct kunit *test)
{
	map_family();
	fake_class("Apart", NULL, "-a");
	fake_class("Between", "Apart", "");
	fake_map();
	EXPECT_SEND("Leaf", "-a", "Root-a");

	/* Neither of them has a cache. */
	MUST(move("Left", "Between"));
	EXPECT_SEND("Leaf", "-a", "Apart-a");
	MUST(fake_add_method("Apart", "-a", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_SEND("Leaf", "-a", "Added-a");
}

static struct kunit_case change_cases[] = {
	KUNIT_CASE(added_method_overrides_but_does_not_replace),
	KUNIT_CASE(new_imp_reaches_every_heir),
	KUNIT_CASE(exchange_is_both_or_neither),
	KUNIT_CASE(new_superclass_serves_both_halves),
	KUNIT_CASE(move_refusals),
	KUNIT_CASE(added_lists_go_in_front),
	KUNIT_CASE(version_outlives_the_last_category),
	KUNIT_CASE(moved_class_is_flushed_with_its_new_ancestors),
	{}
};

FAKE_SUITE(change);
