// SPDX-License-Identifier: GPL-2.0-only
/* Fork: what the two sides share, and the copy that parts them. */

#include <linux/mman.h>

#include "base/reader.h"
#include "fake.h"

/* Goes on as the child, on the case's own thread. Returns the parent. */
static struct kobjc_handle *fork_process(void)
{
	struct kobjc_handle *parent = fake.handle;

	MUST(ASK(CLONE, clone));
	fake_use(fake.clone);
	fake.thread = NULL;

	/* Gives this kernel thread an address space, to adopt the clone. */
	kunit_vm_mmap(fake.test, NULL, 0, PAGE_SIZE, PROT_READ,
		      MAP_PRIVATE | MAP_ANONYMOUS, 0);
	KUNIT_ASSERT_NOT_NULL(fake.test, current->mm);
	MUST(ASK(ADOPT, header));
	return parent;
}

/* Any request for a change does it, even one that is then refused. */
static void unshare(void)
{
	KUNIT_ASSERT_EQ(fake.test, ASK(DISPOSE_PAIR, subject), -ENOENT);
}

static unsigned int sharers(void)
{
	return kref_read(&fake.rt->ref);
}

static void expect_twins(struct kobjc_handle *first,
			 struct kobjc_handle *second)
{
	struct kobjc_runtime *one, *other;
	u32 digest, offset;

	fake_use(first);
	one = fake.rt;
	digest = fake_digest();
	fake_use(second);
	other = fake.rt;

	KUNIT_ASSERT_PTR_NE(fake.test, one, other);
	KUNIT_EXPECT_EQ(fake.test, fake_digest(), digest);
	KUNIT_ASSERT_MEMEQ(fake.test, &one->stats, &other->stats,
			   sizeof(one->stats));

	for (offset = 0; offset < one->arena.used;
	     offset += KOBJC_ARENA_GRANULE)
		MUST(memcmp(kobjc_arena_at(&one->arena, offset),
			    kobjc_arena_at(&other->arena, offset),
			    KOBJC_ARENA_GRANULE));
}

/* Depends on what inspection does not show, such as the arena's free space. */
static void carry_on(struct kobjc_handle *handle)
{
	fake_use(handle);
	EXPECT_SEND("Copy", "-a", "Root-a");
	EXPECT_SEND("Lazy", "-a", "Second-a");
	EXPECT_SEND("Sub", "-c", "Added-c");
	EXPECT_SEND("Sub", "+new", "(forward)");
	EXPECT_TEXT(fake_take_log(), "Root+initialize(Lazy)");
	EXPECT_REFUSAL(ASK(DISPOSE_PAIR, subject, .cls = sym("Pair")), -EBUSY,
		       sym("Pair"));

	fake_image("again");
	fake_class("Root", NULL, "+load");
	fake_map();
	EXPECT_TEXT(fake_load("again"), "");
}

static void child_is_the_parents_twin(struct kunit *test)
{
	struct kobjc_handle *parent;

	fake_class("Root", NULL, "-a +load +initialize");
	fake_class("Sub", "Root", "-b");
	fake_class("Lazy", "Root", "-a");
	fake_class("Weak", "Root", "")->superclass = 0;
	fake_category("First", "Lazy", "-a");
	fake_category("Second", "Lazy", "-a");
	fake_category("Attached", "Sub", "-b +b");
	fake_map();
	fake_load("image0");
	EXPECT_SEND("Sub", "-b", "Attached-b");
	MUST(fake_add_method("Sub", "-c", 0));
	MUST(ASK(DUPLICATE, duplicate, .original = sym("Sub"),
		 .cls = sym("Copy"), .name = sym("Copy")));

	MUST(fake_allocate("Gone", "Root"));
	EXPECT_SEND("Gone", "-a", "Root-a");
	MUST(ASK(DISPOSE_PAIR, subject, .cls = sym("Gone")));
	MUST(fake_allocate("Pair", "Sub"));
	MUST(fake_register("Pair"));
	fake_class("BelowPair", "Pair", "");
	fake_map();
	/* Its second cell is where the next name would have gone. */
	fake_selector("aNameThatTakesTwoCells");
	fake_take_log();

	parent = fork_process();
	KUNIT_EXPECT_EQ(test, ASK(ADOPT, header), -EPERM);
	unshare();
	expect_twins(parent, fake.clone);
	carry_on(parent);
	carry_on(fake.clone);
	expect_twins(parent, fake.clone);
}

/* Enough of them to fill several blocks of entries, and part of another. */
static void child_finds_every_selector_by_name(struct kunit *test)
{
	const unsigned int count = 600;
	u64 *selectors = fake_alloc(count * sizeof(*selectors));
	struct kobjc_handle *parent;
	unsigned int i;

	for (i = 0; i < count; i++)
		selectors[i] = fake_selector(fake_text(fake_symbol("m%u", i)));
	parent = fork_process();
	unshare();
	for (i = 0; i < count; i++)
		KUNIT_ASSERT_EQ(test, fake_selector(fake_text(selectors[i])),
				selectors[i]);
	expect_twins(parent, fake.handle);
}

static void later_changes_stay_on_their_side(struct kunit *test)
{
	struct kobjc_handle *parent, *child;

	fake_class("Root", NULL, "-a -b");
	fake_class("Sub", "Root", "");
	fake_map();
	fake_selector("b");
	EXPECT_SEND("Sub", "-a", "Root-a");
	parent = fork_process();
	child = fake.handle;

	MUST(fake_add_method("Root", "-a", KOBJC_ADD_METHOD_REPLACE));
	fake_use(parent);
	MUST(fake_add_method("Root", "-b", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "-b", "Added-b");
	fake_use(child);
	EXPECT_SEND("Sub", "-a", "Added-a");
	EXPECT_SEND("Sub", "-b", "Root-b");
}

static void child_still_owes_the_slides(struct kunit *test)
{
	struct kobjc_class_desc *sub;

	fake_class("Root", NULL, "")->instance_size = 16;
	sub = fake_class("Sub", "Root", "+load");
	sub->instance_size = 16;
	fake_ivar(sub, 8, 3);
	fake_map();

	fork_process();
	EXPECT_REFUSAL(ASK(LOAD, load, .image = sym("image0")), -EAGAIN,
		       sym("Sub"));
}

static void child_is_heir_to_the_forking_thread(struct kunit *test)
{
	fake_class("Root", NULL, "-a +load +initialize");
	fake_class("Sub", "Root", "+load");
	fake_category("Extra", "Root", "+load");
	fake_image("later");
	fake_class("Later", "Root", "+load");
	fake_map();
	fake.thread = fake_thread_start();
	EXPECT_TEXT(fake_load_step("image0"), "Root+load(Root)");
	fake_step("Root", "-a", KOBJC_LOOKUP_INITIALIZE);

	fork_process();
	MUST(fake_report("Root"));
	EXPECT_TEXT(fake_load(NULL), "Sub+load(Sub) Extra+load(Root)");
	EXPECT_TEXT(fake_load("later"), "Later+load(Later)");
}

static void other_threads_initialize_is_stranded(struct kunit *test)
{
	fake_class("Root", NULL, "-a +initialize");
	fake_class("Own", "Root", "+initialize");
	fake_class("Inherits", "Root", "");
	fake_map();
	fake_send("Root", "-a");
	fake.thread = fake_thread_start();
	fake_step("Own", "-a", KOBJC_LOOKUP_INITIALIZE);
	fake_step("Inherits", "-a", KOBJC_LOOKUP_INITIALIZE);
	fake.thread = NULL;
	fake_take_log();

	fork_process();
	EXPECT_SEND("Inherits", "-a", "Root-a");
	EXPECT_TEXT(fake_take_log(), "");
	EXPECT_REFUSAL(ASK(LOOKUP, lookup, .cls = sym("Own"),
			   .selector = fake_selector("a"),
			   .header.flags = KOBJC_LOOKUP_INITIALIZE),
		       -EOWNERDEAD, sym("Own"));
	KUNIT_EXPECT_EQ(test, fake_record("Own")->initialize,
			KOBJC_INITIALIZE_STRANDED);
}

static struct kunit_case clone_cases[] = {
	KUNIT_CASE(child_is_the_parents_twin),
	KUNIT_CASE(child_finds_every_selector_by_name),
	KUNIT_CASE(later_changes_stay_on_their_side),
	KUNIT_CASE(child_still_owes_the_slides),
	KUNIT_CASE(child_is_heir_to_the_forking_thread),
	KUNIT_CASE(other_threads_initialize_is_stranded),
	{}
};

FAKE_SUITE(clone);

static void misses_fill_the_caches_of_both_sides(struct kunit *test)
{
	struct kobjc_handle *parent;
	u64 table;

	fake_class("Root", NULL, "-a");
	fake_class("Sub", "Root", "-b");
	fake_map();
	fake_selector("absent");
	EXPECT_SEND("Sub", "+absent", "(forward)");
	parent = fork_process();

	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "-b", "Sub-b");
	EXPECT_SEND("Sub", "-absent", "(forward)");
	table = fake.reply.lookup.table;
	KUNIT_EXPECT_EQ(test, sharers(), 2);

	fake_use(parent);
	EXPECT_TEXT(fake_text(fake_probe(table, fake_selector("a"))), "Root-a");
	EXPECT_TEXT(fake_text(fake_probe(table, fake_selector("absent"))),
		    "(forward)");
}

/* Its store would go to one arena alone, while a sender may be in both. */
static void copy_overtakes_the_other_sides_reader(struct kunit *test)
{
	struct kobjc_runtime *shared = fake.rt;
	struct kobjc_reader reader;

	fork_process();
	KUNIT_ASSERT_TRUE(test, kobjc_reader_start(shared, &reader));
	unshare();
	KUNIT_EXPECT_FALSE(test, kobjc_reader_is_valid(shared, &reader));
}

static void first_use_stays_on_its_side(struct kunit *test)
{
	struct kobjc_handle *parent;
	u32 digest;

	fake_class("Root", NULL, "-a");
	fake_class("Lazy", "Root", "");
	fake_map();
	fake_realize("Root");
	digest = fake_digest();

	parent = fork_process();
	fake_realize("Lazy");
	fake_use(parent);
	KUNIT_EXPECT_EQ(test, fake_digest(), digest);

	/* With nothing to call, it is a change all the same. */
	fork_process();
	EXPECT_SEND("Root", "-a", "Root-a");
	fake_use(parent);
	KUNIT_EXPECT_EQ(test, fake_record("Root")->initialize,
			KOBJC_INITIALIZE_UNSTARTED);

	fork_process();
	fake_selector("novel");
	fake_use(parent);
	KUNIT_EXPECT_EQ(test,
			ASK(GET_SELECTOR, get_selector, .name = sym("novel"),
			    .header.flags = KOBJC_SELECTOR_EXISTING),
			-ENOMSG);
}

static void last_sharer_changes_it_in_place(struct kunit *test)
{
	struct kobjc_handle *parent;
	struct kobjc_runtime *rt = fake.rt;

	fake_class("Root", NULL, "-a");
	fake_map();
	parent = fork_process();
	fake_exit(fake.handle);

	fake_use(parent);
	EXPECT_SEND("Root", "-a", "Root-a");
	KUNIT_EXPECT_PTR_EQ(test, fake.rt, rt);
	KUNIT_EXPECT_FALSE(test, rt->frozen);
}

static void map_resolver(void)
{
	fake_class("Root", NULL, "-a +resolveInstanceMethod:");
	fake_map();
	fake_selector("absent");
	EXPECT_SEND("Root", "-a", "Root-a");
}

static bool send_calls_resolver(void)
{
	EXPECT_SEND("Root", "-absent", "(forward)");
	return *fake_take_log();
}

static void each_side_hears_from_its_own_resolver(struct kunit *test)
{
	struct kobjc_handle *parent;

	map_resolver();
	parent = fork_process();
	KUNIT_EXPECT_TRUE(test, send_calls_resolver());
	KUNIT_EXPECT_EQ(test, sharers(), 2);
	fake_use(parent);
	KUNIT_EXPECT_TRUE(test, send_calls_resolver());
}

static void skip_resolvers(const char *selector)
{
	MUST(ASK(LOOKUP, lookup, .header.flags = KOBJC_LOOKUP_INITIALIZE,
		 .cls = sym("Root"), .selector = fake_selector(selector),
		 .resolvers_tried = KOBJC_RESOLVERS_ALL));
}

static void one_side_cannot_waive_the_others_resolver(struct kunit *test)
{
	struct kobjc_handle *parent;

	map_resolver();
	parent = fork_process();
	skip_resolvers("absent");
	fake_use(parent);
	KUNIT_EXPECT_TRUE(test, send_calls_resolver());
}

/* The waiver also outlasts a copy. */
static void sides_that_inherit_a_waiver_keep_sharing(struct kunit *test)
{
	map_resolver();
	skip_resolvers("a");
	fork_process();
	unshare();
	fork_process();
	skip_resolvers("absent");
	KUNIT_EXPECT_EQ(test, sharers(), 2);
}

static void many_uncached_failures_earn_a_copy(struct kunit *test)
{
	unsigned int sends = 0;

	map_resolver();
	fork_process();
	while (send_calls_resolver())
		KUNIT_ASSERT_LT(test, ++sends, 1000);
	KUNIT_EXPECT_GT(test, sends, 100);
	KUNIT_EXPECT_EQ(test, sharers(), 1);
}

static void last_sharer_has_its_failures_cached(struct kunit *test)
{
	struct kobjc_handle *parent;

	map_resolver();
	parent = fork_process();
	fake_exit(fake.handle);
	fake_use(parent);
	KUNIT_EXPECT_TRUE(test, send_calls_resolver());
	KUNIT_EXPECT_FALSE(test, send_calls_resolver());
}

static void notices_stay_with_the_parent(struct kunit *test)
{
	struct kobjc_handle *parent;

	fake_class("Root", NULL, "");
	fake_class("Twin", "Root", "")->name = sym("Root");
	fake_map();
	parent = fork_process();
	EXPECT_TEXT(fake_notices(), "");
	fake_use(parent);
	KUNIT_EXPECT_STRNEQ(test, fake_notices(), "");
}

static void sharing_resumes_once_initialize_is_over(struct kunit *test)
{
	struct fake_thread *waiter = fake_thread_start();
	struct kobjc_handle *parent;

	fake_class("Root", NULL, "-a +initialize");
	fake_map();
	fake_step("Root", "-a", KOBJC_LOOKUP_INITIALIZE);
	fake_start_waiting(waiter, "Root");
	KUNIT_EXPECT_EQ(test, atomic_read(&fake.handle->waiters), 1);

	parent = fork_process();
	KUNIT_EXPECT_EQ(test, sharers(), 1);
	MUST(fake_report("Root"));
	fork_process();
	KUNIT_EXPECT_EQ(test, sharers(), 2);

	fake_use(parent);
	MUST(fake_report("Root"));
	MUST(fake_collect(waiter, FAKE_PATIENCE));

	/* As for a waiter that has been woken, and has yet to run. */
	atomic_inc(&parent->waiters);
	MUST(ASK(CLONE, clone));
	KUNIT_EXPECT_EQ(test, sharers(), 1);
	atomic_dec(&parent->waiters);
	MUST(ASK(CLONE, clone));
	KUNIT_EXPECT_EQ(test, sharers(), 2);
}

static void failed_copy_leaves_the_runtime_shared(struct kunit *test)
{
	unsigned long cap = fake.rt->max_bytes;

	fake_class("Root", NULL, "-a");
	fake_map();
	EXPECT_SEND("Root", "-a", "Root-a");
	fork_process();

	fake.rt->max_bytes = fake.rt->stats.bytes - 1;
	KUNIT_EXPECT_EQ(test,
			fake_add_method("Root", "-a", KOBJC_ADD_METHOD_REPLACE),
			-E2BIG);
	fake.rt->max_bytes = cap;
	KUNIT_EXPECT_EQ(test, sharers(), 2);
	EXPECT_SEND("Root", "-a", "Root-a");

	MUST(fake_add_method("Root", "-a", KOBJC_ADD_METHOD_REPLACE));
	KUNIT_EXPECT_EQ(test, fake.rt->max_bytes, cap);
	EXPECT_SEND("Root", "-a", "Added-a");
}

static struct kunit_case sharing_cases[] = {
	KUNIT_CASE(misses_fill_the_caches_of_both_sides),
	KUNIT_CASE(copy_overtakes_the_other_sides_reader),
	KUNIT_CASE(first_use_stays_on_its_side),
	KUNIT_CASE(last_sharer_changes_it_in_place),
	KUNIT_CASE(each_side_hears_from_its_own_resolver),
	KUNIT_CASE(one_side_cannot_waive_the_others_resolver),
	KUNIT_CASE(sides_that_inherit_a_waiver_keep_sharing),
	KUNIT_CASE(many_uncached_failures_earn_a_copy),
	KUNIT_CASE(last_sharer_has_its_failures_cached),
	KUNIT_CASE(notices_stay_with_the_parent),
	KUNIT_CASE(sharing_resumes_once_initialize_is_over),
	KUNIT_CASE(failed_copy_leaves_the_runtime_shared),
	{}
};

FAKE_SUITE(sharing);
