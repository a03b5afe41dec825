// SPDX-License-Identifier: GPL-2.0-only
/* The limits, and requests that meet the memory cap, a fault or a SIGKILL. */

#include "class/class.h"
#include "fake.h"

#define EXPECT_PAST(call, what) EXPECT_LIMIT(call, what, KOBJC_MAX_##what)

static void name_may_be_as_long_as_the_limit(struct kunit *test)
{
	u64 name = fake_long_name(KOBJC_MAX_NAME + 1, 'n');
	struct kobjc_class_desc *cls = fake_class("Root", NULL, "");

	cls->name = name;
	EXPECT_PAST(fake_try_map(), NAME);
	EXPECT_PAST(ASK(GET_SELECTOR, get_selector, .name = name), NAME);

	cls->name = ++name;
	fake_map();
	MUST(ASK(GET_CLASS, get_class, .subject = name,
		 .header.flags = KOBJC_GET_CLASS_BY_NAME));
	MUST(ASK(GET_SELECTOR, get_selector, .name = name));
	EXPECT_TEXT(fake_text(fake.reply.get_selector.selector),
		    fake_text(name));
}

static int map_with(u32 *count, u32 value)
{
	int err;

	swap(*count, value);
	err = fake_try_map();
	*count = value;
	return err;
}

static void counts_are_checked_before_arrays_are_read(struct kunit *test)
{
	struct kobjc_image_desc *image = fake_image("image");
	struct kobjc_class_desc *cls = fake_class("Root", NULL, "-a");

	EXPECT_PAST(map_with(&fake.batch.count, KOBJC_MAX_IMAGES + 1), IMAGES);
	EXPECT_PAST(map_with(&image->class_count, KOBJC_MAX_CLASSES + 1),
		    CLASSES);
	EXPECT_PAST(map_with(&image->nonlazy_class_count, U32_MAX), CLASSES);
	EXPECT_PAST(map_with(&image->category_count, KOBJC_MAX_CATEGORIES + 1),
		    CATEGORIES);
	EXPECT_PAST(map_with(&image->selector_ref_count,
			     KOBJC_MAX_REFERENCES + 1),
		    REFERENCES);
	EXPECT_PAST(map_with(&cls->lists.method_count, KOBJC_MAX_METHODS + 1),
		    METHODS);
	EXPECT_PAST(map_with(&cls->ivar_count, KOBJC_MAX_IVARS + 1), IVARS);
	fake_map();
}

/* The totals are set by hand: to make so many would take minutes. */
static void totals_reach_their_limits_and_stop(struct kunit *test)
{
	struct kobjc_stats *stats = &fake.rt->stats;

	stats->images = KOBJC_MAX_IMAGES - 1;
	stats->classes = KOBJC_MAX_CLASSES - 1;
	stats->categories = KOBJC_MAX_CATEGORIES - 1;
	stats->selectors = KOBJC_MAX_SELECTORS - 1;

	fake_class("Root", NULL, "");
	fake_category("Last", "Root", "");
	fake_category("Excess", "Root", "");
	EXPECT_PAST(fake_try_map(), CATEGORIES);
	stats->categories--;
	fake_map();

	fake_image("excess");
	EXPECT_PAST(fake_try_map(), IMAGES);
	EXPECT_PAST(fake_allocate("Pair", NULL), CLASSES);
	fake_selector("last");
	EXPECT_PAST(ASK(GET_SELECTOR, get_selector, .name = sym("excess")),
		    SELECTORS);

	MUST(fake_add_method("Root", "-last", 0));
	kobjc_class_find(fake.rt, sym("Root"))->rw->ext->additions =
		KOBJC_MAX_ADDITIONS;
	EXPECT_PAST(fake_add_method("Root", "-load", 0), ADDITIONS);
}

static void instance_size_is_limited_however_it_grows(struct kunit *test)
{
	struct kobjc_class_desc *root = fake_class("Root", NULL, "");

	EXPECT_PAST(map_with(&root->instance_size, KOBJC_MAX_INSTANCE_SIZE + 1),
		    INSTANCE_SIZE);
	root->instance_size = KOBJC_MAX_INSTANCE_SIZE;
	fake_class("Sub", "Root", "")->instance_size += 1;
	fake_map();
	EXPECT_PAST(ASK(GET_CLASS, get_class, .subject = sym("Sub")),
		    INSTANCE_SIZE);

	MUST(fake_allocate("Pair", "Root"));
	EXPECT_PAST(ASK(REGISTER_PAIR, register_pair, .cls = sym("Pair"),
			.instance_size = KOBJC_MAX_INSTANCE_SIZE + 1),
		    INSTANCE_SIZE);
}

static const char *level(unsigned int depth)
{
	return depth ? fake_text(fake_symbol("Level%u", depth)) : NULL;
}

static void inheritance_may_be_as_deep_as_the_limit(struct kunit *test)
{
	const char *deepest = level(KOBJC_MAX_DEPTH);
	unsigned int depth;

	for (depth = 1; depth <= KOBJC_MAX_DEPTH; depth++) {
		fake_class(level(depth), level(depth - 1),
			   depth == 1 ? "-a" : "");
		if (depth % FAKE_IMAGE_ROOM == 0) {
			fake_map();
			EXPECT_SEND(level(depth), "+a", "Level1-a");
		}
	}
	MUST(fake_add_method("Level1", "-a", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_SEND(deepest, "+a", "Added-a");

	EXPECT_PAST(fake_allocate("Excess", deepest), DEPTH);
	MUST(fake_allocate("Top", NULL));
	MUST(fake_register("Top"));
	MUST(fake_allocate("Bottom", "Top"));
	EXPECT_PAST(ASK(SET_SUPERCLASS, set_superclass, .cls = sym("Top"),
			.superclass = sym(level(KOBJC_MAX_DEPTH - 1))),
		    DEPTH);
	MUST(ASK(SET_SUPERCLASS, set_superclass, .cls = sym("Top"),
		 .superclass = sym(level(KOBJC_MAX_DEPTH - 2))));
}

static void creation_counts_towards_the_memory_cap(struct kunit *test)
{
	struct kobjc_create settings = fake_settings();
	unsigned long needed = fake.rt->stats.bytes;

	EXPECT_LIMIT(fake_create(&settings, needed - 1), MEMORY, needed - 1);
	EXPECT_LIMIT(fake_create(&settings, needed / 2), MEMORY, needed / 2);
	MUST(fake_create(&settings, needed));
	EXPECT_LIMIT(fake_allocate("Pair", NULL), MEMORY, needed);
}

static void too_deep_a_batch_is_refused_unrealized(struct kunit *test)
{
	unsigned int depth;

	for (depth = KOBJC_MAX_DEPTH + 1; depth; depth--) {
		if (depth % FAKE_IMAGE_ROOM == 0)
			fake_image(level(depth));
		fake_class(level(depth), level(depth - 1), "");
	}
	EXPECT_PAST(fake_try_map(), DEPTH);
	KUNIT_EXPECT_EQ(test, fake.rt->stats.classes, 0);
}

static void limit_that_was_done_without_hides_no_culprit(struct kunit *test)
{
	struct kobjc_create settings = fake_settings();
	unsigned long cost;

	/* Twins, so that the first shows what the second needs. */
	settings.header.flags = KOBJC_CREATE_NOTICE_SETUP;
	MUST(fake_create(&settings, SZ_64M));
	fake_class("Root", NULL, "")->instance_size = 16;
	fake_ivar(fake_class("A", "Root", ""), 8, 3);
	fake_ivar(fake_class("B", "Root", ""), 8, 3);
	fake_map();
	fake_realize("Root");
	fake_notices();
	cost = fake.rt->stats.bytes;
	ASK(GET_CLASS, get_class, .subject = sym("A"));
	EXPECT_TEXT(fake_notices(), "realized(A,,)");
	cost = fake.rt->stats.bytes - cost;

	fake.rt->max_bytes = fake.rt->stats.bytes + cost;
	EXPECT_REFUSAL(ASK(GET_CLASS, get_class, .subject = sym("B")), -EAGAIN,
		       sym("B"));
	KUNIT_EXPECT_EQ(test, fake.reply.header.limit, KOBJC_LIMIT_NONE);
	EXPECT_TEXT(fake_notices(), "");
}

static struct kunit_case limits_cases[] = {
	KUNIT_CASE(name_may_be_as_long_as_the_limit),
	KUNIT_CASE(counts_are_checked_before_arrays_are_read),
	KUNIT_CASE(totals_reach_their_limits_and_stop),
	KUNIT_CASE(instance_size_is_limited_however_it_grows),
	KUNIT_CASE_SLOW(inheritance_may_be_as_deep_as_the_limit),
	KUNIT_CASE(creation_counts_towards_the_memory_cap),
	KUNIT_CASE_SLOW(too_deep_a_batch_is_refused_unrealized),
	KUNIT_CASE(limit_that_was_done_without_hides_no_culprit),
	{}
};

FAKE_SUITE(limits);

/* Below the size of any record, so that each allocation gets its turn. */
#define CAP_STEP 8
#define MAX_ATTEMPTS 2000

enum mishap { MEMORY_CAP, FAULT, KILL };

/* Returns whether the request got past the mishap, which comes at @point. */
static bool attempt(enum mishap mishap, unsigned int point,
		    unsigned int command, const void *request)
{
	static const int errors[] = {
		[MEMORY_CAP] = -E2BIG,
		[FAULT] = -EFAULT,
		[KILL] = -EINTR,
	};
	unsigned long max_bytes = fake.rt->max_bytes;
	int err;

	if (mishap == MEMORY_CAP)
		fake.rt->max_bytes = fake.rt->stats.bytes + point * CAP_STEP;
	else
		fake.mishap_in = point + 1;
	fake.mishap_kills = mishap == KILL;

	err = fake_run(command, request);
	fake.rt->max_bytes = max_bytes;
	fake.mishap_in = 0;

	if (err)
		KUNIT_ASSERT_EQ_MSG(fake.test, err, errors[mishap],
				    "command %u, point %u", _IOC_NR(command),
				    point);
	return !err;
}

/*
 * Moves the mishap through a request until that succeeds. No failure may leave
 * a trace, in what inspection shows or in the counts. Returns how many failed.
 */
static unsigned int sweep(enum mishap mishap, unsigned int command,
			  const void *request)
{
	struct kobjc_stats stats = fake.rt->stats;
	u32 digest = fake_digest();
	unsigned int point;

	for (point = 0; !attempt(mishap, point, command, request); point++) {
		KUNIT_ASSERT_LT(fake.test, point, MAX_ATTEMPTS);
		KUNIT_ASSERT_TRUE_MSG(
			fake.test,
			!memcmp(&fake.rt->stats, &stats, sizeof(stats)) &&
				fake_digest() == digest,
			"command %u, point %u", _IOC_NR(command), point);
	}
	return point;
}

#define SWEEP(mishap, command, type, ...)  \
	sweep(mishap, KOBJC_IOC_##command, \
	      &(struct kobjc_##type){ __VA_ARGS__ })

/* A selector would outlast a failure, so each that is used exists. */
static void sweep_requests(enum mishap mishap)
{
	u64 a = fake_selector("a");
	struct kobjc_class_desc *sub;

	fake_class("Root", NULL, "-a +load")->instance_size = 16;
	fake_class("Old", "Root", "-a");
	fake_class("Lazy", "Old", "-a");
	fake_category("Queued", "Lazy", "-a");
	fake_map();

	fake_reference("a");
	sub = fake_class("Sub", "Old", "+load");
	sub->name = sym("Root");
	sub->instance_size = 16;
	fake_ivar(sub, 8, 3);
	fake_category("Extra", "Root", "-a +load");
	KUNIT_EXPECT_GT(fake.test,
			sweep(mishap, KOBJC_IOC_MAP_IMAGES, &fake.batch), 10);
	EXPECT_TEXT(fake_notices(), "duplicate(Sub,,Root)");
	MUST(ASK(SLIDE, slide, .header.flags = KOBJC_SLIDE_ACKNOWLEDGE,
		 .cls = sym("Sub")));

	KUNIT_EXPECT_GT(
		fake.test,
		SWEEP(mishap, GET_CLASS, get_class, .subject = sym("Lazy")), 1);
	SWEEP(mishap, ALLOCATE_PAIR, allocate_pair, .cls = sym("Pair"),
	      .metaclass = sym("+Pair"), .superclass = sym("Lazy"),
	      .name = sym("Pair"));
	SWEEP(mishap, DUPLICATE, duplicate, .original = sym("Old"),
	      .cls = sym("Copy"), .name = sym("Copy"),
	      .lists = fake_lists("Copy", "-a", '-'));
	SWEEP(mishap, ADD_METHOD, add_method, .cls = sym("+Pair"),
	      .selector = a, .imp = sym("added"), .method = FAKE_UNMAPPED);
	SWEEP(mishap, ADD_LISTS, add_lists, .cls = sym("Pair"),
	      .protocols = sym("Added"));
	SWEEP(mishap, SET_VERSION, set_version, .cls = sym("Old"),
	      .version = 1);
	SWEEP(mishap, GET_SELECTOR, get_selector, .name = sym("new"));
	SWEEP(mishap, LOAD, load, .image = sym("image1"));

	EXPECT_TEXT(fake_load(NULL), "Sub+load(Sub) Extra+load(Root)");
	EXPECT_SEND("Root", "-a", "Extra-a");
	EXPECT_SEND("Pair", "-a", "Queued-a");
	EXPECT_SEND("Pair", "+a", "added");
	EXPECT_SEND("Copy", "-a", "Copy-a");
}

static void memory_cap_at_any_point_changes_nothing(struct kunit *test)
{
	sweep_requests(MEMORY_CAP);
}

static void fault_at_any_point_changes_nothing(struct kunit *test)
{
	sweep_requests(FAULT);
}

static void kill_at_any_point_changes_nothing(struct kunit *test)
{
	sweep_requests(KILL);
}

/* A clone takes its parent's cap, and its release warns if it has leaked. */
static void clone_may_be_given_up_at_any_point(struct kunit *test)
{
	unsigned long cap = fake.rt->stats.bytes;
	u32 digest;

	fake_class("Root", NULL, "-a +load");
	fake_category("Extra", "Root", "+load");
	fake_map();
	MUST(fake_add_method("Root", "-b", 0));
	EXPECT_SEND("Root", "-a", "Root-a");
	fake_load_step("image0");
	digest = fake_digest();

	/* Each attempt copies the arena, so it takes longer steps. */
	for (; cap < fake.rt->stats.bytes; cap += 4 * CAP_STEP) {
		fake.rt->max_bytes = cap;
		EXPECT_LIMIT(ASK(CLONE, clone), MEMORY, cap);
	}
	fake.rt->max_bytes = fake.rt->stats.bytes;
	MUST(ASK(CLONE, clone));
	KUNIT_EXPECT_EQ(test, fake_digest(), digest);
}

static struct kunit_case failure_cases[] = {
	KUNIT_CASE_SLOW(memory_cap_at_any_point_changes_nothing),
	KUNIT_CASE(fault_at_any_point_changes_nothing),
	KUNIT_CASE(kill_at_any_point_changes_nothing),
	KUNIT_CASE_SLOW(clone_may_be_given_up_at_any_point),
	{}
};

FAKE_SUITE(failure);
