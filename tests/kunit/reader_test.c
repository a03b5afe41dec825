// SPDX-License-Identifier: GPL-2.0-only
/* Misses that search and fill without the lock. */

#include <linux/delay.h>
#include <linux/iopoll.h>

#include "class/cache.h"
#include "fake.h"
#include "request/lookup.h"

#define EXPECT_LOCKED(locked)                                                  \
	KUNIT_EXPECT_EQ(fake.test, kobjc_lookup_took_lock(&fake.reply.lookup), \
			locked)

/* Leaf gets a table of four buckets, and no guess: nothing else is named. */
static u64 warm_family(void)
{
	fake_class("Root", NULL, "-first -a -b -c");
	fake_class("Sub", "Root", "");
	fake_class("Leaf", "Sub", "");
	fake_category("Extra", "Sub", "-b");
	fake_map();
	EXPECT_SEND("Leaf", "-first", "Root-first");
	EXPECT_LOCKED(true);
	return fake.reply.lookup.table;
}

static const char *cached(u64 table, const char *selector)
{
	return fake_text(fake_probe(table, fake_selector(selector)));
}

static struct kobjc_lookup message_to_leaf(const char *selector)
{
	return (struct kobjc_lookup){
		.header.flags = KOBJC_LOOKUP_INITIALIZE,
		.cls = sym("Leaf"),
		.selector = fake_selector(selector),
	};
}

static void miss_is_filled_while_the_lock_is_held(struct kunit *test)
{
	struct fake_thread *thread = fake_thread_start();
	u64 table = warm_family();
	struct kobjc_lookup miss = message_to_leaf("b");

	EXPECT_TEXT(cached(table, "b"), "(none)");
	mutex_lock(&fake.rt->lock);
	fake_post(thread, KOBJC_IOC_LOOKUP, &miss);
	KUNIT_EXPECT_EQ(test, fake_collect(thread, FAKE_PATIENCE), 0);
	mutex_unlock(&fake.rt->lock);

	EXPECT_TEXT(fake_text(fake.reply.lookup.imp), "Extra-b");
	KUNIT_EXPECT_EQ(test, fake.reply.lookup.table, table);
	EXPECT_TEXT(cached(table, "b"), "Extra-b");
}

/* The case's own hold on the handle stands for a request that is stalled. */
static void miss_is_filled_while_a_fork_waits(struct kunit *test)
{
	struct fake_thread *forker = fake_thread_start();
	struct fake_thread *thread = fake_thread_start();
	struct rw_semaphore *lock = &fake.handle->lock;
	u64 table = warm_family();
	struct kobjc_lookup miss = message_to_leaf("b");
	bool queued;

	down_read(lock);
	fake_post(forker, KOBJC_IOC_CLONE, &(struct kobjc_clone){});
	read_poll_timeout(rwsem_is_contended, queued, queued, USEC_PER_MSEC,
			  jiffies_to_usecs(FAKE_PATIENCE), false, lock);
	KUNIT_EXPECT_TRUE(test, queued);
	fake_post(thread, KOBJC_IOC_LOOKUP, &miss);
	KUNIT_EXPECT_EQ(test, fake_collect(thread, FAKE_PATIENCE), 0);
	up_read(lock);

	MUST(fake_collect(forker, FAKE_PATIENCE));
	EXPECT_TEXT(cached(table, "b"), "Extra-b");
}

static void even_a_hit_waits_while_readers_are_blocked(struct kunit *test)
{
	struct fake_thread *thread = fake_thread_start();
	struct kobjc_header request = {};
	struct kobjc_lookup hit;

	warm_family();
	hit = message_to_leaf("first");
	MUST(kobjc_lock(fake.rt, &request));
	kobjc_block_readers(fake.rt);
	fake_post(thread, KOBJC_IOC_LOOKUP, &hit);
	KUNIT_EXPECT_EQ(test, fake_collect(thread, HZ / 20), -ETIME);
	kobjc_unlock(fake.rt);
	KUNIT_EXPECT_EQ(test, fake_collect(thread, FAKE_PATIENCE), 0);
	EXPECT_LOCKED(true);
}

static void only_growth_takes_the_lock(struct kunit *test)
{
	u64 table = warm_family();
	unsigned int i;

	MUST(fake_add_method("Sub", "-added", 0));
	EXPECT_SEND("Leaf", "-added", "Added-added");
	EXPECT_LOCKED(false);
	fake_method("Leaf", "-a");
	EXPECT_LOCKED(false);

	for (i = 0; i < 40; i++) {
		EXPECT_SEND("Leaf", fake_text(fake_symbol("-m%u", i)),
			    "(forward)");
		EXPECT_LOCKED(fake.reply.lookup.table != table);
		table = fake.reply.lookup.table;
	}
}

static void resolver_is_named_without_the_lock(struct kunit *test)
{
	warm_family();
	MUST(fake_add_method("Root", "+resolveInstanceMethod:", 0));
	EXPECT_SEND("Leaf", "-absent", "(forward)");
	EXPECT_LOCKED(false);
	EXPECT_TEXT(fake_take_log(), "resolveInstanceMethod:(Leaf)");
}

static void first_miss_after_a_flush_refills_the_rest(struct kunit *test)
{
	u64 table = warm_family();

	EXPECT_SEND("Leaf", "-a", "Root-a");
	fake_category("Later", "Root", "-a");
	fake_map();
	EXPECT_TEXT(cached(table, "a"), "(miss)");

	EXPECT_SEND("Leaf", "-first", "Root-first");
	EXPECT_LOCKED(false);
	EXPECT_TEXT(cached(table, "a"), "Later-a");

	/* The next flush has to find what the reader stored. */
	MUST(ASK(FLUSH, subject, .cls = sym("Root")));
	EXPECT_TEXT(cached(table, "a"), "(miss)");
}

/* Each class costs a search two steps. Returns the lowest. */
static const char *warm_long_chain(void)
{
	const char *cls = "Leaf";
	unsigned int i;

	warm_family();
	for (i = 0; i < KOBJC_MAX_READER_STEPS / 2; i++) {
		const char *super = cls;

		cls = fake_text(fake_symbol("C%u", i));
		MUST(fake_allocate(cls, super));
		MUST(fake_register(cls));
		MUST(fake_add_method(cls, "-own", 0));
	}
	EXPECT_SEND(cls, "-first", "Root-first");
	return cls;
}

static void long_search_is_left_to_the_lock(struct kunit *test)
{
	const char *cls = warm_long_chain();

	EXPECT_SEND(cls, "-absent", "(forward)");
	EXPECT_LOCKED(true);
}

/* A shared runtime caches no failure that follows a resolver. */
static void answer_that_is_not_stored_is_checked_too(struct kunit *test)
{
	const char *cls = warm_long_chain();
	u64 selector = fake_selector("c");

	MUST(ASK(CLONE, clone));
	MUST(ASK(LOOKUP, lookup, .header.flags = KOBJC_LOOKUP_RESOLVE,
		 .cls = sym(cls), .selector = selector,
		 .resolvers_tried = KOBJC_RESOLVERS_ALL));
	EXPECT_TEXT(fake_text(fake.reply.lookup.imp), "Root-c");
}

static void set_imp(void)
{
	MUST(fake_add_method("Root", "-a", KOBJC_ADD_METHOD_REPLACE));
}

static void exchange(void)
{
	MUST(ASK(METHOD_IMP, method_imp, .header.flags = KOBJC_METHOD_EXCHANGE,
		 .method = fake_method("Root", "-a"),
		 .other = fake_method("Root", "-c")));
}

static void override(void)
{
	MUST(fake_add_method("Sub", "-a", 0));
}

static void attach(void)
{
	fake_image("plugin");
	fake_category("Later", "Sub", "-a");
	fake_map();
}

static void unmap(void)
{
	MUST(ASK(UNMAP_IMAGE, unmap_image, .image = sym("plugin")));
}

static void move(void)
{
	MUST(ASK(SET_SUPERCLASS, set_superclass, .cls = sym("Leaf"),
		 .superclass = sym("Root")));
}

static void dispose(void)
{
	MUST(fake_allocate("Pair", "Root"));
	MUST(ASK(DISPOSE_PAIR, subject, .cls = sym("Pair")));
}

static void inspect(void)
{
	fake_record("Leaf");
}

/* It needs no grace period, since the class and its cache stay. */
static bool store_after(void (*change)(void))
{
	struct kobjc_bucket entry = { fake_selector("a"), sym("stale") };
	struct kobjc_reader reader;
	bool stored;

	KUNIT_ASSERT_TRUE(fake.test, kobjc_reader_start(fake.rt, &reader));
	if (change)
		change();
	rcu_read_lock();
	stored = kobjc_cache_store(fake.rt,
				   kobjc_class_find(fake.rt, sym("Leaf")),
				   &entry, &reader);
	rcu_read_unlock();
	return stored;
}

static void reader_that_is_overtaken_stores_nothing(struct kunit *test)
{
	void (*const changes[])(
		void) = { set_imp, exchange, override, attach,
			  unmap,   move,     dispose,  inspect };
	unsigned int i;

	warm_family();
	for (i = 0; i < ARRAY_SIZE(changes); i++)
		KUNIT_EXPECT_FALSE_MSG(test, store_after(changes[i]),
				       "change %u", i);
	KUNIT_EXPECT_TRUE(test, store_after(NULL));
}

static void need_two_cpus(void)
{
	if (num_online_cpus() < 2)
		kunit_skip(fake.test, "a reader cannot sleep, so needs a CPU");
}

#define SPIN_UNTIL(condition)                                      \
	({                                                         \
		unsigned long deadline = jiffies + FAKE_PATIENCE;  \
		bool held;                                         \
		do {                                               \
			cpu_relax();                               \
			held = (condition);                        \
		} while (!held && time_before(jiffies, deadline)); \
		held;                                              \
	})

static void change_waits_for_a_fill_to_end(struct kunit *test)
{
	struct kobjc_subject flush = { .cls = sym("Root") };
	struct fake_thread *thread = fake_thread_start();
	u64 table = warm_family(), key = fake_selector("first"), imp;
	struct kobjc_class *leaf = kobjc_class_find(fake.rt, sym("Leaf"));
	bool began;

	need_two_cpus();
	spin_lock(kobjc_fill_lock(fake.rt, leaf));
	fake_post(thread, KOBJC_IOC_FLUSH, &flush);
	began = SPIN_UNTIL(kobjc_readers_are_blocked(fake.rt));
	mdelay(50);
	imp = fake_probe(table, key);
	spin_unlock(kobjc_fill_lock(fake.rt, leaf));

	KUNIT_EXPECT_TRUE(test, began);
	EXPECT_TEXT(fake_text(imp), "Root-first");
	MUST(fake_collect(thread, FAKE_PATIENCE));
	EXPECT_TEXT(cached(table, "first"), "(miss)");
}

/* It is KASAN that would find it gone. */
static void method_outlasts_its_image_for_a_reader(struct kunit *test)
{
	struct kobjc_unmap_image request = { .image = sym("plugin") };
	struct fake_thread *thread = fake_thread_start();
	struct kobjc_method_ref method;
	struct kobjc_class *sub;
	bool gone;
	u64 imp;

	need_two_cpus();
	warm_family();
	attach();
	sub = kobjc_class_find(fake.rt, sym("Sub"));
	method = kobjc_search_class(sub, fake_selector("a") - FAKE_ARENA, NULL);

	rcu_read_lock();
	fake_post(thread, KOBJC_IOC_UNMAP_IMAGE, &request);
	gone = SPIN_UNTIL(READ_ONCE(fake.rt->stats.images) == 1);
	imp = READ_ONCE(method.entry->imp);
	rcu_read_unlock();

	KUNIT_EXPECT_TRUE(test, gone);
	EXPECT_TEXT(fake_text(imp), "Later-a");
	MUST(fake_collect(thread, FAKE_PATIENCE));
}

static struct kunit_case reader_cases[] = {
	KUNIT_CASE(miss_is_filled_while_the_lock_is_held),
	KUNIT_CASE(miss_is_filled_while_a_fork_waits),
	KUNIT_CASE(even_a_hit_waits_while_readers_are_blocked),
	KUNIT_CASE(only_growth_takes_the_lock),
	KUNIT_CASE(resolver_is_named_without_the_lock),
	KUNIT_CASE(first_miss_after_a_flush_refills_the_rest),
	KUNIT_CASE(long_search_is_left_to_the_lock),
	KUNIT_CASE(answer_that_is_not_stored_is_checked_too),
	KUNIT_CASE(reader_that_is_overtaken_stores_nothing),
	KUNIT_CASE(change_waits_for_a_fill_to_end),
	KUNIT_CASE(method_outlasts_its_image_for_a_reader),
	{}
};

FAKE_SUITE(reader);
