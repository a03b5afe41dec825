// SPDX-License-Identifier: GPL-2.0-only
/* A runtime as a whole: its creation and its inspection. */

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
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena, 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena, FAKE_ARENA + 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena, PAGE_MASK), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena_size, KOBJC_MIN_EXTENT / 2),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(arena_size, SZ_1M + 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, CREATE_WITH(miss_imp, sym("(forward)")), -EINVAL);
	EXPECT_LIMIT(CREATE_WITH(arena_size, U32_MAX), ARENA, KOBJC_MAX_ARENA);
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
	KUNIT_EXPECT_NULL(test, kobjc_inspect(fake.handle, &request));
	size = request.size--;
	KUNIT_EXPECT_NULL(test, kobjc_inspect(fake.handle, &request));
	KUNIT_EXPECT_EQ(test, request.size, size);

	records = kobjc_inspect(fake.handle, &request);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, records);
	kvfree(records);

	request.cls = sym("Nobody");
	KUNIT_EXPECT_EQ(test, PTR_ERR(kobjc_inspect(fake.handle, &request)),
			-ENOENT);
}

static struct kunit_case inspect_cases[] = {
	KUNIT_CASE(runtime_shows_images_classes_and_waiters),
	KUNIT_CASE(class_shows_lists_methods_and_buckets),
	KUNIT_CASE(too_little_room_gives_only_the_size),
	{}
};

FAKE_SUITE(inspect);
