// SPDX-License-Identifier: GPL-2.0-only
/* Fork: what the two sides share, and the copy that parts them. */

#include <linux/jhash.h>
#include <linux/mman.h>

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

/* Enough of them for their table to have grown. */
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

/* Every class is initialized. Sub has a table, and Root has none. */
static void map_warm_family(void)
{
	fake_class("Root", NULL, "-a -c");
	fake_class("Sub", "Root", "-b");
	fake_map();
	EXPECT_SEND("Sub", "-b", "Sub-b");
	fake_selector("absent");
}

/* Of the arena, and of the fields that the runtime's lock guards. */
static u32 hash_bytes(struct kobjc_runtime *rt)
{
	size_t size = sizeof(*rt) - offsetof(typeof(*rt), request);
	u32 hash = jhash(&rt->request, size, 0), offset;

	for (offset = 0; offset < rt->arena.used; offset += KOBJC_ARENA_GRANULE)
		hash = jhash(kobjc_arena_at(&rt->arena, offset),
			     KOBJC_ARENA_GRANULE, hash);
	return hash;
}

/* A request that took the lock, as a slow sharer's would, could not end here. */
static void sharers_neither_write_nor_lock(struct kunit *test)
{
	struct kobjc_runtime *shared = fake.rt;
	struct kobjc_handle *parent;
	u32 bytes, digest;

	map_warm_family();
	digest = fake_digest();
	parent = fork_process();
	bytes = hash_bytes(shared);

	fake.thread = fake_thread_start();
	mutex_lock_nested(&shared->lock, SINGLE_DEPTH_NESTING);
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "-absent", "(forward)");
	EXPECT_SEND("Root", "-c", "Root-c");
	EXPECT_TEXT(fake_list("Sub", KOBJC_LIST_METHODS), "Sub-b");
	KUNIT_EXPECT_EQ(test, sharers(), 2);
	unshare();
	mutex_unlock(&shared->lock);

	fake.thread = NULL;
	fake_use(parent);
	KUNIT_EXPECT_EQ(test, fake_digest(), digest);
	KUNIT_EXPECT_EQ(test, hash_bytes(shared), bytes);
}

static const char *cached(const char *selector)
{
	u64 table = fake.reply.lookup.table;

	return fake_text(fake_probe(table, fake_selector(selector)));
}

static void childs_repeated_miss_earns_a_copy(struct kunit *test)
{
	map_warm_family();
	fork_process();
	EXPECT_SEND("Sub", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, sharers(), 2);
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_TEXT(cached("a"), "Root-a");
	KUNIT_EXPECT_EQ(test, sharers(), 1);
}

static void childs_many_misses_earn_a_copy(struct kunit *test)
{
	unsigned int sends;

	map_warm_family();
	for (sends = 0; sends < 300; sends++)
		fake_selector(fake_text(fake_symbol("m%u", sends)));
	fork_process();
	for (sends = 0; sharers() == 2 && sends < 300; sends++)
		fake_send("Sub", fake_text(fake_symbol("-m%u", sends)));
	KUNIT_EXPECT_GT(test, sends, 100);
	KUNIT_EXPECT_EQ(test, sharers(), 1);
}

static void parents_miss_is_cached_at_once(struct kunit *test)
{
	map_warm_family();
	MUST(ASK(CLONE, clone));
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_TEXT(cached("a"), "Root-a");
}

static void miss_does_without_a_copy_that_fails(struct kunit *test)
{
	map_warm_family();
	MUST(ASK(CLONE, clone));
	fake.rt->max_bytes = fake.rt->stats.bytes - 1;

	EXPECT_SEND("Sub", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, fake.reply.header.status, KOBJC_STATUS_NO_ROOM);
	/* It is not tried again at each send. */
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "-a", "Root-a");
	KUNIT_EXPECT_EQ(test, fake.reply.header.status, 0);
	KUNIT_EXPECT_EQ(test, sharers(), 2);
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
	KUNIT_CASE(sharers_neither_write_nor_lock),
	KUNIT_CASE(childs_repeated_miss_earns_a_copy),
	KUNIT_CASE(childs_many_misses_earn_a_copy),
	KUNIT_CASE(parents_miss_is_cached_at_once),
	KUNIT_CASE(miss_does_without_a_copy_that_fails),
	KUNIT_CASE(first_use_stays_on_its_side),
	KUNIT_CASE(last_sharer_changes_it_in_place),
	KUNIT_CASE(each_side_hears_from_its_own_resolver),
	KUNIT_CASE(one_side_cannot_waive_the_others_resolver),
	KUNIT_CASE(last_sharer_has_its_failures_cached),
	KUNIT_CASE(notices_stay_with_the_parent),
	KUNIT_CASE(sharing_resumes_once_initialize_is_over),
	KUNIT_CASE(failed_copy_leaves_the_runtime_shared),
	{}
};

FAKE_SUITE(sharing);
