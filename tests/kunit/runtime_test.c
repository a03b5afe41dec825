// SPDX-License-Identifier: GPL-2.0-only
/* A runtime as a whole: its creation, its clones and its inspection. */

#include <linux/mman.h>

#include "fake.h"
#include "request/inspect.h"

#define CREATE_WITH(field, value)                               \
	({                                                      \
		struct kobjc_create settings = fake_settings(); \
		settings.field = (value);                       \
		fake_create(&settings, SZ_64M);                 \
	})

static void senseless_settings_are_refused(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, CREATE_WITH(abi_version, 0), -EPROTONOSUPPORT);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(abi_version, KOBJC_ABI_VERSION + 1),
			-EPROTONOSUPPORT);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(reserved, 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena, 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena, FAKE_ARENA + 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena, PAGE_MASK), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena_size, KOBJC_MIN_ARENA / 2),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena_size, SZ_1M + 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(miss_imp, sym("(forward)")), -EINVAL);
	EXPECT_LIMIT(CREATE_WITH(arena_size, 2ULL * KOBJC_MAX_ARENA), ARENA,
		     KOBJC_MAX_ARENA);
	MUST(CREATE_WITH(arena_size, KOBJC_MAX_ARENA));
}

static void runtimes_share_nothing(struct kunit *test)
{
	struct kobjc_create settings = fake_settings();
	u64 cookie = fake.reply.header.cookie;

	fake_class("Root", NULL, "-a");
	fake_map();
	EXPECT_SEND("Root", "-a", "Root-a");

	MUST(fake_create(&settings, SZ_64M));
	KUNIT_EXPECT_NE(test, fake.reply.header.cookie, cookie);
	KUNIT_EXPECT_EQ(test,
			ASK(GET_SELECTOR, get_selector, .name = sym("a"),
			    .header.flags = KOBJC_SELECTOR_EXISTING),
			-ENOMSG);
	EXPECT_SEND("Root", "-a", "(error)");
}

static void only_commands_with_a_request_have_a_format(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, kobjc_request_format(KOBJC_IOC_LOOKUP)->size,
			sizeof(struct kobjc_lookup));
	KUNIT_EXPECT_NULL(test, kobjc_request_format(KOBJC_IOC_ABI_VERSION));
	KUNIT_EXPECT_NULL(test, kobjc_request_format(KOBJC_IOC(0)));
	KUNIT_EXPECT_NULL(test, kobjc_request_format(KOBJC_IOC(_IOC_NRMASK)));
	KUNIT_EXPECT_NULL(test, kobjc_request_format(_IO(KOBJC_IOC_TYPE, 1)));
}

static struct kunit_case runtime_cases[] = {
	KUNIT_CASE(senseless_settings_are_refused),
	KUNIT_CASE(runtimes_share_nothing),
	KUNIT_CASE(only_commands_with_a_request_have_a_format),
	{}
};

FAKE_SUITE(runtime);

/* Goes on as the child, on the case's own thread. Returns the parent. */
static struct kobjc_runtime *fork_process(void)
{
	struct kobjc_runtime *parent = fake.rt;

	MUST(ASK(CLONE, clone));
	fake.rt = fake.clone;
	fake.thread = NULL;

	/* Gives this kernel thread an address space, to adopt the clone. */
	kunit_vm_mmap(fake.test, NULL, 0, PAGE_SIZE, PROT_READ,
		      MAP_PRIVATE | MAP_ANONYMOUS, 0);
	KUNIT_ASSERT_NOT_NULL(fake.test, current->mm);
	MUST(ASK(ADOPT, header));
	return parent;
}

static void expect_twins(struct kobjc_runtime *one, struct kobjc_runtime *other)
{
	u32 digest, offset;

	fake.rt = one;
	digest = fake_digest();
	fake.rt = other;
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
static void carry_on(struct kobjc_runtime *rt)
{
	fake.rt = rt;
	EXPECT_SEND("Copy", "-a", "Root-a");
	EXPECT_SEND("Lazy", "-a", "Second-a");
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
	struct kobjc_runtime *parent;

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
	struct kobjc_runtime *parent;
	unsigned int i;

	for (i = 0; i < count; i++)
		selectors[i] = fake_selector(fake_text(fake_symbol("m%u", i)));
	parent = fork_process();
	for (i = 0; i < count; i++)
		KUNIT_ASSERT_EQ(test, fake_selector(fake_text(selectors[i])),
				selectors[i]);
	expect_twins(parent, fake.rt);
}

static void later_changes_stay_on_their_side(struct kunit *test)
{
	struct kobjc_runtime *parent, *child;

	fake_class("Root", NULL, "-a -b");
	fake_class("Sub", "Root", "");
	fake_map();
	fake_selector("b");
	EXPECT_SEND("Sub", "-a", "Root-a");
	parent = fork_process();
	child = fake.rt;

	MUST(fake_add_method("Root", "-a", KOBJC_ADD_METHOD_REPLACE));
	fake.rt = parent;
	MUST(fake_add_method("Root", "-b", KOBJC_ADD_METHOD_REPLACE));
	EXPECT_SEND("Sub", "-a", "Root-a");
	EXPECT_SEND("Sub", "-b", "Added-b");
	fake.rt = child;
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

static void log_record(const void *any)
{
	const struct kobjc_record *record = any;
	const struct kobjc_category_record *category = any;
	const struct kobjc_waiter_record *waiter = any;
	const struct kobjc_method_record *method = any;
	const struct kobjc_bucket_record *bucket = any;
	const struct kobjc_lists_record *lists = any;
	const char *text = any + record->text;

	switch (record->kind) {
	case KOBJC_RECORD_CATEGORY:
		fake_log("%s(%s)", fake_text(category->cls), text);
		break;
	case KOBJC_RECORD_WAITER:
		fake_log("waiter:%s", fake_text(waiter->cls));
		break;
	case KOBJC_RECORD_LISTS:
		fake_log("%s[%u]", text, lists->method_count);
		break;
	case KOBJC_RECORD_METHOD:
		fake_log("%s=%s", text, fake_text(method->imp));
		break;
	case KOBJC_RECORD_BUCKET:
		fake_log("%s>%s/%u", text, fake_text(bucket->imp),
			 bucket->flags);
		break;
	default:
		fake_log("%s", text);
	}
}

static const char *records_of(const char *cls)
{
	const struct kobjc_record *record = fake_inspect(cls);

	for (; record->size; record = (void *)record + record->size) {
		KUNIT_ASSERT_EQ(fake.test, record->size % sizeof(u64), 0);
		log_record(record);
	}
	return fake_take_log();
}

static void runtime_shows_images_classes_and_waiters(struct kunit *test)
{
	EXPECT_TEXT(records_of(NULL), "");
	fake_image("one");
	fake_class("Root", NULL, "+initialize");
	fake_category("Extra", "Root", "+a");
	fake_image("two");
	fake_class("Sub", "Root", "");
	fake_map();
	fake_step("Sub", "-a", KOBJC_LOOKUP_INITIALIZE);
	fake_start_waiting(fake_thread_start(), "Sub");

	EXPECT_TEXT(records_of(NULL),
		    "/lib/one Root(Extra) /lib/two Root Sub waiter:Root");
	KUNIT_EXPECT_EQ(test, fake_record("Root")->initialize,
			KOBJC_INITIALIZE_RUNNING);
	KUNIT_EXPECT_EQ(test, fake_record("Root")->thread, current->pid);
}

static void class_shows_lists_methods_and_buckets(struct kunit *test)
{
	fake_class("Root", NULL, "-a");
	fake_category("First", "Root", "-a");
	fake_category("Second", "Root", "-a");
	fake_map();
	EXPECT_TEXT(records_of("Root"), "Root Second[1] First[1] [1]");
	KUNIT_EXPECT_EQ(test, fake.rt->stats.realized, 0);

	EXPECT_SEND("Root", "-a", "Second-a");
	EXPECT_TEXT(
		records_of("Root"),
		"Root Second[1] a=Second-a First[1] a=First-a [1] a=Root-a a>Second-a/0");

	fake_step("Root", "+a", KOBJC_LOOKUP_OWN);
	EXPECT_TEXT(records_of("+Root"), "Root [0] a>(forward)/5");
	MUST(fake_add_method("Root", "+a", 0));
	EXPECT_TEXT(records_of("+Root"), "Root [1] a=Added+a [0] a>(miss)/3");
}

static void too_little_room_gives_only_the_size(struct kunit *test)
{
	struct kobjc_inspect request = {};
	void *records;
	u32 size;

	fake_class("Root", NULL, "");
	fake_map();
	KUNIT_EXPECT_NULL(test, kobjc_inspect(fake.rt, &request));
	size = request.size--;
	KUNIT_EXPECT_NULL(test, kobjc_inspect(fake.rt, &request));
	KUNIT_EXPECT_EQ(test, request.size, size);

	records = kobjc_inspect(fake.rt, &request);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, records);
	kvfree(records);

	request.cls = sym("Nobody");
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjc_inspect(fake.rt, &request)),
			-ENOENT);
}

static struct kunit_case inspect_cases[] = {
	KUNIT_CASE(runtime_shows_images_classes_and_waiters),
	KUNIT_CASE(class_shows_lists_methods_and_buckets),
	KUNIT_CASE(too_little_room_gives_only_the_size),
	{}
};

FAKE_SUITE(inspect);
