/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The fixture: a fake process, which stands in for the compiler, the library
 * and the device layer. Each case gets a new one, with a new runtime.
 *
 * The kernel takes classes, images and IMPs for mere numbers, so here each is
 * the address of a string that says what it is:
 *
 *	"Root"		a class, a category or an image
 *	"+Root"		a metaclass
 *	"Root-foo"	the IMP that Root, a class or a category, has for -foo
 *	"Root+foo"	likewise for +foo
 *
 * A call that the kernel asks for is logged as "IMP(receiver)".
 */
#ifndef KOBJC_TEST_FAKE_H
#define KOBJC_TEST_FAKE_H

#include <kunit/test.h>

#include "request/handle.h"
#include "request/request.h"

#define FAKE_UNMAPPED 0x1000
#define FAKE_ARENA SZ_1G
/* Of classes, of categories and of selector references. */
#define FAKE_IMAGE_ROOM 64
/* Only a case that fails waits as long as this. */
#define FAKE_PATIENCE (20 * HZ)

/**
 * struct fake_process - What a case may read and set
 * @test: The case.
 * @handle: Where requests go.
 * @rt: Its runtime, as of the last request.
 * @clone: What the last KOBJC_IOC_CLONE made.
 * @thread: The thread that sends requests, or NULL for the case's own.
 * @batch: The images that have been described and not yet mapped.
 * @reply: The last request, as the kernel left it.
 * @mishap_in: Counts down the accesses to memory; zero for no mishap.
 * @mishap_kills: The mishap is a SIGKILL rather than a fault.
 */
struct fake_process {
	struct kunit *test;
	struct kobjc_handle *handle;
	struct kobjc_runtime *rt;
	struct kobjc_handle *clone;
	struct fake_thread *thread;
	struct kobjc_map_images batch;
	union kobjc_request reply;
	unsigned int mishap_in;
	bool mishap_kills;
};

extern struct fake_process fake;

int fake_init(struct kunit *test);
struct kobjc_create fake_settings(void);
int fake_create(struct kobjc_create *settings, unsigned long max_bytes);
int fake_keep(struct kobjc_handle *handle, struct kobjc_handle **place);
void fake_exit(struct kobjc_handle *handle);
void fake_use(struct kobjc_handle *handle);

#define FAKE_SUITE(part)                           \
	static struct kunit_suite part##_suite = { \
		.name = "kobjc_" #part,            \
		.init = fake_init,                 \
		.test_cases = part##_cases,        \
	};                                         \
	kunit_test_suite(part##_suite)

/* Memory */

void *fake_alloc(size_t size);
u64 fake_address(const void *memory);
void *fake_at(u64 address);
const char *fake_text(u64 address);
__printf(1, 2) u64 fake_symbol(const char *format, ...);
u64 fake_long_name(size_t length, char filler);

static inline u64 sym(const char *name)
{
	return name ? fake_symbol("%s", name) : 0;
}

__printf(1, 2) void fake_log(const char *format, ...);
const char *fake_take_log(void);

/* The compiler. @methods is such as "-foo -bar +load". */

struct kobjc_image_desc *fake_image(const char *name);
struct kobjc_class_desc *fake_class(const char *name, const char *super,
				    const char *methods);
struct kobjc_category_desc *fake_category(const char *name, const char *cls,
					  const char *methods);
struct kobjc_lists_desc fake_lists(const char *owner, const char *methods,
				   char sign);
u64 *fake_reference(const char *selector);
u32 *fake_ivar(struct kobjc_class_desc *cls, u32 offset, u32 alignment_log2);

/* The library. @message is such as "-foo" or "+foo". */

int fake_run(unsigned int command, const void *request);
int fake_try_map(void);
void fake_map(void);
u64 fake_selector(const char *name);
void fake_realize(const char *cls);
const char *fake_step(const char *cls, const char *message, u32 flags);
const char *fake_send(const char *cls, const char *message);
int fake_report(const char *cls);
const char *fake_load_step(const char *image);
const char *fake_load(const char *image);
u64 fake_method(const char *cls, const char *message);
int fake_add_method(const char *cls, const char *message, u32 flags);
int fake_allocate(const char *name, const char *super);
int fake_register(const char *name);
const char *fake_list(const char *cls, enum kobjc_list_kind kind);
const char *fake_notices(void);
u64 fake_probe(u64 table, u64 key);

const struct kobjc_record *fake_inspect(const char *cls);
const struct kobjc_class_record *fake_record(const char *cls);
u32 fake_digest(void);

/* Other threads */

struct fake_thread *fake_thread_start(void);
void fake_thread_exit(struct fake_thread *thread);
void fake_thread_signal(struct fake_thread *thread);
void fake_post(struct fake_thread *thread, unsigned int command,
	       const void *request);
int fake_collect(struct fake_thread *thread, unsigned long timeout);
void fake_start_waiting(struct fake_thread *thread, const char *cls);

/* Sends a struct kobjc_@type that has the given fields. */
#define ASK(command, type, ...) \
	fake_run(KOBJC_IOC_##command, &(struct kobjc_##type){ __VA_ARGS__ })

#define MUST(call) KUNIT_ASSERT_EQ(fake.test, call, 0)

#define EXPECT_TEXT(actual, expected) \
	KUNIT_EXPECT_STREQ(fake.test, actual, expected)

#define EXPECT_SEND(cls, message, imp) EXPECT_TEXT(fake_send(cls, message), imp)

#define EXPECT_REFUSAL(call, err, address)                            \
	do {                                                          \
		KUNIT_EXPECT_EQ(fake.test, call, err);                \
		KUNIT_EXPECT_EQ(fake.test, fake.reply.header.culprit, \
				address);                             \
	} while (0)

#define EXPECT_LIMIT(call, what, value)                             \
	do {                                                        \
		EXPECT_REFUSAL(call, -E2BIG, value);                \
		KUNIT_EXPECT_EQ(fake.test, fake.reply.header.limit, \
				KOBJC_LIMIT_##what);                \
	} while (0)

#endif /* KOBJC_TEST_FAKE_H */
