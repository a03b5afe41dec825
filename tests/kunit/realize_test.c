// SPDX-License-Identifier: GPL-2.0-only
/* Realization, the ivar slides that it finds, and the queries that cause it. */

#include "class/class.h"
#include "fake.h"

static const char *superclass_of(const char *cls)
{
	return fake_text(fake_record(cls)->superclass);
}

/* No request shows these links. */
static const char *subclasses_of(const char *name)
{
	struct kobjc_class *cls = kobjc_class_find(fake.rt, sym(name));
	struct kobjc_class_rw *subclass;

	hlist_for_each_entry(subclass, &cls->rw->subclasses, sibling)
		fake_log("%s", fake_text(subclass->cls->address));
	return fake_take_log();
}

static struct kobjc_class_info info_of(const char *cls)
{
	fake_realize(cls);
	return fake.reply.get_class.info;
}

static void metaclass_chain_ends_in_the_root_class(struct kunit *test)
{
	fake_class("Root", NULL, "");
	fake_class("Sub", "Root", "");
	fake_map();
	fake_realize("+Sub");

	EXPECT_TEXT(superclass_of("Sub"), "Root");
	EXPECT_TEXT(superclass_of("Root"), "(none)");
	EXPECT_TEXT(superclass_of("+Sub"), "+Root");
	EXPECT_TEXT(superclass_of("+Root"), "Root");
}

static void subclasses_are_realized_ones_newest_first(struct kunit *test)
{
	fake_class("Root", NULL, "");
	fake_class("A", "Root", "");
	fake_class("B", "Root", "");
	fake_class("Unused", "Root", "");
	fake_map();
	fake_realize("B");
	fake_realize("A");

	EXPECT_TEXT(subclasses_of("Root"), "A B +Root");
	EXPECT_TEXT(subclasses_of("+Root"), "+A +B");
	KUNIT_EXPECT_EQ(test, fake.rt->stats.realized, 3);
}

static void flags_pass_to_subclasses(struct kunit *test)
{
	u32 structors = KOBJC_CLASS_HAS_CXX_CTOR | KOBJC_CLASS_HAS_CXX_DTOR;

	fake_class("Root", NULL, "")->flags |= KOBJC_CLASS_FORBIDS_ASSOCIATIONS;
	fake_class("Sub", "Root", "")->flags = structors;
	fake_class("Leaf", "Sub", "");
	fake_map();

	KUNIT_EXPECT_EQ(test, info_of("Leaf").flags,
			KOBJC_CLASS_REALIZED | structors |
				KOBJC_CLASS_FORBIDS_ASSOCIATIONS);
	KUNIT_EXPECT_EQ(test, info_of("Root").flags & structors, 0);
}

static void only_a_changed_half_has_rw_ext(struct kunit *test)
{
	fake_class("Root", NULL, "-a");
	fake_class("Sub", "Root", "");
	fake_category("Extra", "Sub", "+b");
	fake_map();
	EXPECT_SEND("Sub", "-a", "Root-a");

	KUNIT_EXPECT_EQ(test, fake.rt->stats.extended, 1);
	KUNIT_EXPECT_GT(test, fake_record("+Sub")->rw_ext_bytes, 0);
	MUST(fake_add_method("Root", "-c", 0));
	KUNIT_EXPECT_GT(test, fake_record("Root")->rw_ext_bytes, 0);
}

static void methods_are_read_once(struct kunit *test)
{
	struct kobjc_method *method =
		fake_at(fake_class("Root", NULL, "-a")->lists.methods);

	fake_map();
	method->imp = sym("before");
	fake_realize("Root");
	method->imp = sym("after");
	EXPECT_SEND("Root", "-a", "before");
}

static void first_of_two_equal_selectors_wins(struct kunit *test)
{
	struct kobjc_class_desc *cls =
		fake_class("Root", NULL, "-a -b -c -d -e");
	struct kobjc_method *methods = fake_at(cls->lists.methods);
	u32 i;

	for (i = 0; i < cls->lists.method_count; i++)
		methods[i].name = sym("same");
	fake_map();
	EXPECT_SEND("Root", "-same", "Root-a");
}

static struct kunit_case realize_cases[] = {
	KUNIT_CASE(metaclass_chain_ends_in_the_root_class),
	KUNIT_CASE(subclasses_are_realized_ones_newest_first),
	KUNIT_CASE(flags_pass_to_subclasses),
	KUNIT_CASE(only_a_changed_half_has_rw_ext),
	KUNIT_CASE(methods_are_read_once),
	KUNIT_CASE(first_of_two_equal_selectors_wins),
	{}
};

FAKE_SUITE(realize);

/* Returns Sub, compiled with 32 bytes of its own from offset 16. */
static struct kobjc_class_desc *below_root_of(u32 size, const char *methods)
{
	struct kobjc_class_desc *sub;

	fake_class("Root", NULL, "-a")->instance_size = size;
	sub = fake_class("Sub", "Root", methods);
	sub->instance_start = 16;
	sub->instance_size = 48;
	return sub;
}

/* Returns Sub's new offsets, having checked that they belong at @first. */
static const char *slides_from(const u32 *first)
{
	const u32 room = 4;
	struct kobjc_ivar_slide *slides = fake_alloc(room * sizeof(*slides));
	u32 i;

	MUST(ASK(SLIDE, slide, .cls = sym("Sub"),
		 .slides = fake_address(slides), .count = room));
	for (i = 0; i < min(fake.reply.slide.count, room); i++)
		fake_log("%u", slides[i].value);
	if (i)
		KUNIT_EXPECT_EQ(fake.test, slides->address,
				fake_address(first));
	return fake_take_log();
}

static void acknowledge(void)
{
	MUST(ASK(SLIDE, slide, .header.flags = KOBJC_SLIDE_ACKNOWLEDGE,
		 .cls = sym("Sub")));
}

static void expect_unslid(const char *cls)
{
	EXPECT_REFUSAL(ASK(GET_CLASS, get_class, .subject = sym(cls)), -EAGAIN,
		       sym("Sub"));
}

static void ivars_never_move_down(struct kunit *test)
{
	struct kobjc_class_desc *sub = below_root_of(8, "");

	sub->ivars = FAKE_UNMAPPED;
	sub->ivar_count = 1;
	fake_map();
	KUNIT_EXPECT_EQ(test, info_of("Sub").instance_size, 48);
}

static void all_move_by_one_aligned_delta(struct kunit *test)
{
	struct kobjc_class_desc *sub = below_root_of(17, "");
	u32 *first = fake_ivar(sub, 16, 0);
	struct kobjc_ivar *ivars = fake_at(sub->ivars);

	fake_ivar(sub, 17, 6);
	ivars[1].offset = 0;
	fake_ivar(sub, 32, 4);
	fake_map();

	expect_unslid("Sub");
	EXPECT_TEXT(slides_from(first), "32 48");
	KUNIT_EXPECT_EQ(test, fake.reply.slide.instance_start, 32);
	KUNIT_EXPECT_EQ(test, fake.reply.slide.instance_size, 64);
}

static void alignment_of_all_ones_is_a_word(struct kunit *test)
{
	u32 *offset = fake_ivar(below_root_of(17, ""), 16, U32_MAX);

	fake_map();
	expect_unslid("Sub");
	EXPECT_TEXT(slides_from(offset), "24");
}

static void slides_are_absolute_until_acknowledged(struct kunit *test)
{
	u32 *offset = fake_ivar(below_root_of(24, ""), 16, 3);

	fake_map();
	expect_unslid("Sub");
	MUST(ASK(SLIDE, slide, .cls = sym("Sub"), .slides = FAKE_UNMAPPED));
	KUNIT_EXPECT_EQ(test, fake.reply.slide.count, 1);

	EXPECT_TEXT(slides_from(offset), "24");
	*offset = 24;
	EXPECT_TEXT(slides_from(offset), "24");
	acknowledge();
	EXPECT_TEXT(slides_from(offset), "");
	KUNIT_EXPECT_EQ(test, info_of("Sub").instance_size, 56);
}

static void descendants_yield_nothing_until_then(struct kunit *test)
{
	fake_ivar(below_root_of(24, "+load"), 16, 3);
	fake_class("Leaf", "Sub", "");
	fake_map();

	expect_unslid("Leaf");
	EXPECT_SEND("Leaf", "-a", "(error)");
	EXPECT_SEND("Leaf", "+a", "(error)");
	EXPECT_REFUSAL(fake_allocate("Pair", "Leaf"), -EAGAIN, sym("Sub"));
	EXPECT_REFUSAL(ASK(LOAD, load, .image = sym("image0")), -EAGAIN,
		       sym("Sub"));
	EXPECT_SEND("Root", "-a", "Root-a");

	acknowledge();
	EXPECT_TEXT(fake_load(NULL), "Sub+load(Sub)");
	EXPECT_SEND("Leaf", "-a", "Root-a");
	/* It has no ivar, so it grows without a word to the process. */
	KUNIT_EXPECT_EQ(test, info_of("Leaf").instance_size, 56);
}

static void slide_refusals(struct kunit *test)
{
	struct kobjc_class_desc *sub = below_root_of(24, "");
	u32 *offset = fake_ivar(sub, 49, 3);
	struct kobjc_ivar *ivar = fake_at(sub->ivars);
	const struct kobjc_get_class get = { .subject = sym("Sub") };

	fake_map();
	EXPECT_REFUSAL(fake_run(KOBJC_IOC_GET_CLASS, &get), -EINVAL,
		       sym("Sub"));
	*offset = 16;
	ivar->alignment_log2 = KOBJC_MAX_IVAR_ALIGNMENT_LOG2 + 1;
	EXPECT_REFUSAL(fake_run(KOBJC_IOC_GET_CLASS, &get), -EINVAL,
		       sym("Sub"));
	EXPECT_REFUSAL(ASK(SLIDE, slide, .cls = sym("Sub")), -EINVAL,
		       sym("Sub"));
}

static struct kunit_case slide_cases[] = {
	KUNIT_CASE(ivars_never_move_down),
	KUNIT_CASE(all_move_by_one_aligned_delta),
	KUNIT_CASE(alignment_of_all_ones_is_a_word),
	KUNIT_CASE(slides_are_absolute_until_acknowledged),
	KUNIT_CASE(descendants_yield_nothing_until_then),
	KUNIT_CASE(slide_refusals),
	{}
};

FAKE_SUITE(slide);

static void queries_realize_but_do_not_initialize(struct kunit *test)
{
	fake_class("Root", NULL, "-a +initialize");
	fake_class("Sub", "Root", "");
	fake_map();

	EXPECT_TEXT(fake_step("Root", "-a", 0), "Root-a");
	KUNIT_EXPECT_EQ(test, fake.rt->stats.realized, 1);
	EXPECT_TEXT(fake_list(NULL, KOBJC_LIST_CLASSES), "Root Sub");
	KUNIT_EXPECT_EQ(test, fake.rt->stats.realized, 2);
	KUNIT_EXPECT_EQ(test, fake_record("Root")->initialize,
			KOBJC_INITIALIZE_UNSTARTED);
}

static void list_stays_within_its_room(struct kunit *test)
{
	u64 methods = fake_class("Root", NULL, "-z -a -m")->lists.methods;
	u64 *items = fake_alloc(2 * sizeof(*items));

	/* The process's order, which is not that of the selectors. */
	fake_selector("a");
	fake_map();
	MUST(ASK(LIST, list, .cls = sym("Root"), .kind = KOBJC_LIST_METHODS,
		 .items = fake_address(items), .count = 1));
	KUNIT_EXPECT_EQ(test, fake.reply.list.count, 3);
	KUNIT_EXPECT_EQ(test, items[0], methods);
	KUNIT_EXPECT_EQ(test, items[1], 0);
}

static void list_refusals(struct kunit *test)
{
	fake_class("Root", NULL, "");
	fake_map();

	KUNIT_EXPECT_EQ(test,
			ASK(LIST, list, .kind = KOBJC_LIST_PROPERTIES + 1),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, ASK(LIST, list, .cls = sym("Root")), -EINVAL);
	EXPECT_REFUSAL(ASK(LIST, list, .items = FAKE_UNMAPPED, .count = 1),
		       -EFAULT, FAKE_UNMAPPED);
}

static struct kunit_case query_cases[] = {
	KUNIT_CASE(queries_realize_but_do_not_initialize),
	KUNIT_CASE(list_stays_within_its_room),
	KUNIT_CASE(list_refusals),
	{}
};

FAKE_SUITE(query);
