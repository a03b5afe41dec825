// SPDX-License-Identifier: MIT
/*
 * Sends whose method the plugin guesses: that they run its body in place, and
 * that they stop the moment it is no longer the one to run.
 */
#include "check.h"
#include "guessed.h"
#include "place.h"

#include <dlfcn.h>
#include <objc/message.h>
#include <pthread.h>

/* In a child, where no send has been made and no method changed. */
#define FRESH_TEST(name)           \
	static void name(void);    \
	TEST(name)                 \
	{                          \
		CHECK_QUIET(name); \
	}                          \
	static void name(void)

extern char _objc_empty_cache[];

struct large {
	long words[4];
};

@implementation Counter
- (long)count
{
	note_body();
	return 1;
}

- (long)other
{
	return 2;
}

- (struct large)large
{
	note_body();
	return (struct large){ { 1, 2, 3, 4 } };
}

+ (long)total
{
	note_body();
	return 7;
}

- (long)sides
{
	note_body();
	return 0;
}

- (void)raise
{
	note_body();
	@throw self;
}
@end

@interface Heir : Counter
@end

@implementation Heir
- (long)sides
{
	note_body();
	return 3;
}

- (long)countOfSuper
{
	return [super count] + 10;
}
@end

@interface Hidden : NSObject
@end

@implementation Hidden
- (long)secret
{
	return 1;
}
@end

NOINLINE long send_count(id object)
{
	return [object count];
}

NOINLINE long send_large(id object)
{
	return [object large].words[3];
}

NOINLINE long send_total(id object)
{
	return [Heir total];
}

NOINLINE long send_sides(id object)
{
	return [object sides];
}

NOINLINE long send_raise(id object)
{
	@try {
		[object raise];
	} @catch (id caught) {
		return caught == object;
	}
	return 0;
}

NOINLINE long send_secret(id object)
{
	return [object secret];
}

typedef long send_fn(id object);

static void warm(send_fn *send, id object, long expected)
{
	for (int i = 0; i < WARM; i++)
		CHECK_EQ(send(object), expected);
}

/* A send that needs the table misses, and so gives it back to the class. */
static bool skips_table(send_fn *send, id object, Class cls)
{
	void **table = (void **)cls + 2, *real = *table;
	bool skipped;

	*table = _objc_empty_cache;
	send(object);
	skipped = *table == _objc_empty_cache;
	*table = real;
	return skipped;
}

static bool is_guarded(send_fn *send, id object)
{
	return skips_table(send, object, object_getClass(object));
}

#define CHECK_INLINED(send, object, expected) \
	do {                                  \
		warm(send, object, expected); \
		CHECK_STR(ran_in(), #send);   \
	} while (0)

static long nine(id self, SEL selector)
{
	return 9;
}

static IMP replace(Class cls, SEL selector, void *imp)
{
	return class_replaceMethod(cls, selector, (IMP)imp, "q@:");
}

static Class add_subclass(Class superclass, const char *name)
{
	Class cls = objc_allocateClassPair(superclass, name, 0);

	objc_registerClassPair(cls);
	return cls;
}

FRESH_TEST(an_inherited_method_runs_behind_a_guard)
{
	Heir *heir = [Heir new];
	long entries;

	CHECK_INLINED(send_count, heir, 1);
	entries = kernel_entries();
	CHECK(is_guarded(send_count, heir));
	CHECK_EQ(kernel_entries(), entries);
}

FRESH_TEST(so_does_one_that_returns_a_structure)
{
	Heir *heir = [Heir new];

	CHECK_INLINED(send_large, heir, 4);
	CHECK(is_guarded(send_large, heir));
	CHECK_EQ(send_large(nil), 0);
}

FRESH_TEST(so_does_a_class_method)
{
	CHECK_INLINED(send_total, nil, 7);
	CHECK(is_guarded(send_total, [Heir class]));
}

FRESH_TEST(so_does_one_that_throws)
{
	Heir *heir = [Heir new];

	CHECK_INLINED(send_raise, heir, 1);
}

FRESH_TEST(a_second_class_closes_the_guard_and_both_are_inlined)
{
	id counter = [Counter new], heir = [Heir new];

	CHECK_INLINED(send_sides, heir, 3);
	CHECK(is_guarded(send_sides, heir));
	CHECK_INLINED(send_sides, counter, 0);
	CHECK_INLINED(send_sides, heir, 3);
	CHECK(!is_guarded(send_sides, heir));
}

static long count_of_super(id heir)
{
	return [heir countOfSuper];
}

@interface Stranger : NSObject
@end

@implementation Stranger
@end

FRESH_TEST(a_send_to_super_follows_a_new_superclass)
{
	Heir *heir = [Heir new];

	warm(count_of_super, heir, 11);
	CHECK(skips_table(count_of_super, heir, [Counter class]));

	replace([Stranger class], @selector(count), nine);
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
	class_setSuperclass([Heir class], [Stranger class]);
	warm(count_of_super, heir, 19);
}

FRESH_TEST(nil_gets_zero)
{
	CHECK_EQ(send_count(nil), 0);
	warm(send_count, [Counter new], 1);
	CHECK_EQ(send_count(nil), 0);
}

FRESH_TEST(a_swizzle_is_seen_in_the_middle_of_a_loop)
{
	Counter *counter = [Counter new];
	IMP original = NULL;
	long digits = 0;

#pragma clang loop unroll(disable)
	for (int i = 0; i < 8; i++) {
		digits = 10 * digits + [counter count];
		if (i == 3)
			original = replace([Counter class], @selector(count),
					   nine);
		if (i == 5)
			replace([Counter class], @selector(count), original);
	}
	CHECK_EQ(digits, 11119911);
}

NOINLINE static long send_both(id object)
{
	return 10 * [object count] + [object other];
}

FRESH_TEST(neighbours_see_an_exchange)
{
	Counter *counter = [Counter new];
	Method count =
		class_getInstanceMethod([Counter class], @selector(count));
	Method other =
		class_getInstanceMethod([Counter class], @selector(other));

	for (int i = 0; i < 2; i++) {
		warm(send_both, counter, 12);
		method_exchangeImplementations(count, other);
		warm(send_both, counter, 21);
		method_exchangeImplementations(count, other);
	}
	replace([Counter class], @selector(count), nine);
	warm(send_both, counter, 92);
	CHECK_EQ(send_both(nil), 0);
}

static long spins;

/* But for the send, nothing here keeps the compiler from hoisting a load. */
static void *spin_while_two(void *object)
{
	while ([(id)object other] == 2)
		__atomic_store_n(&spins, spins + 1, __ATOMIC_RELAXED);
	return NULL;
}

static pthread_t start_spinning(id object)
{
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, spin_while_two, object));
	while (__atomic_load_n(&spins, __ATOMIC_RELAXED) < WARM)
		sched_yield();
	return thread;
}

FRESH_TEST(a_loop_sees_a_swizzle_by_another_thread)
{
	pthread_t thread = start_spinning([Counter new]);

	replace([Counter class], @selector(other), nine);
	CHECK(!pthread_join(thread, NULL));
}

FRESH_TEST(a_loop_sees_another_thread_change_the_isa)
{
	Class observed = add_subclass([Counter class], "Observed");
	Counter *counter = [Counter new];
	pthread_t thread = start_spinning(counter);

	replace(observed, @selector(other), nine);
	object_setClass(counter, observed);
	CHECK(!pthread_join(thread, NULL));
}

FRESH_TEST(a_new_override_wins)
{
	Heir *heir = [Heir new];

	warm(send_count, heir, 1);
	CHECK(class_addMethod([Heir class], @selector(count), (IMP)(void *)nine,
			      "q@:"));
	warm(send_count, heir, 9);
	CHECK_INLINED(send_count, [Counter new], 1);
}

FRESH_TEST(a_class_without_the_method_forwards)
{
	warm(send_count, [Counter new], 1);
	objc_setForwardHandler(nine, NULL);
	warm(send_count, [Stranger new], 9);
}

static void outgrow_table(Class cls)
{
	void **table = (void **)cls + 2, *first = *table;

	for (int i = 0; __atomic_load_n(table, __ATOMIC_RELAXED) == first;
	     i++) {
		char name[16];

		snprintf(name, sizeof(name), "absent%d", i);
		class_respondsToSelector(cls, sel_registerName(name));
	}
}

static bool is_swizzled;

/* Returns whether every send ran a method that it was free to run. */
static void *send_until_swizzled(void *object)
{
	for (;;) {
		bool is_late = __atomic_load_n(&is_swizzled, __ATOMIC_ACQUIRE);
		long result = [(id)object other];

		if (result != 2 || is_late)
			return (void *)(long)(result == 9);
		__atomic_add_fetch(&spins, 1, __ATOMIC_RELAXED);
	}
}

static void await_sends(void)
{
	long start = __atomic_load_n(&spins, __ATOMIC_RELAXED);

	while (__atomic_load_n(&spins, __ATOMIC_RELAXED) < start + 100)
		sched_yield();
}

/* They share one guard, and race to arm it again each time. */
FRESH_TEST(threads_send_through_a_flush_a_new_table_and_a_swizzle)
{
	pthread_t threads[2];
	void *was_right;

	for (int i = 0; i < 2; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, send_until_swizzled,
					[Counter new]));
	for (int round = 0; round < 10; round++) {
		await_sends();
		_objc_flush_caches([Counter class]);
	}
	await_sends();
	outgrow_table([Counter class]);
	await_sends();
	replace([Counter class], @selector(other), nine);
	__atomic_store_n(&is_swizzled, true, __ATOMIC_RELEASE);
	for (int i = 0; i < 2; i++) {
		REQUIRE(!pthread_join(threads[i], &was_right));
		CHECK(was_right);
	}
}

FRESH_TEST(the_guard_follows_the_class_to_a_larger_table)
{
	Counter *counter = [Counter new];

	warm(send_count, counter, 1);
	outgrow_table([Counter class]);
	CHECK_INLINED(send_count, counter, 1);
	CHECK(is_guarded(send_count, counter));
	replace([Counter class], @selector(count), nine);
	CHECK_EQ(send_count(counter), 9);
}

/* Its address and its table could each pass to another class. */
FRESH_TEST(a_class_that_can_be_disposed_of_gets_no_guard)
{
	id object = [add_subclass([Counter class], "Passing") new];

	CHECK_INLINED(send_count, object, 1);
	CHECK(!is_guarded(send_count, object));
}

static void *open_visitor(void)
{
	void *plugin = dlopen("libvisitor.so", RTLD_NOW);

	REQUIRE(plugin);
	return plugin;
}

FRESH_TEST(a_class_of_a_plug_in_gets_guards_there_alone)
{
	send_fn *send_own = dlsym(open_visitor(), "send_own");
	id visitor = [objc_getClass("Visitor") new];

	CHECK_INLINED(send_count, visitor, 1);
	CHECK(!is_guarded(send_count, visitor));
	warm(send_own, visitor, 5);
	CHECK(is_guarded(send_own, visitor));
}

FRESH_TEST(a_category_hides_the_method_until_it_is_unloaded)
{
	Hidden *hidden = [Hidden new];
	void *plugin;

	warm(send_secret, hidden, 1);
	CHECK(is_guarded(send_secret, hidden));
	plugin = open_visitor();
	warm(send_secret, hidden, 2);
	REQUIRE(!dlclose(plugin));
	warm(send_secret, hidden, 1);
}

static Counter *forked;

static void swizzle_in_child(void)
{
	CHECK(is_guarded(send_count, forked));
	replace([Counter class], @selector(count), nine);
	CHECK_EQ(send_count(forked), 9);
}

FRESH_TEST(a_child_has_the_guard_and_changes_only_its_own_method)
{
	forked = [Counter new];
	warm(send_count, forked, 1);
	CHECK_QUIET(swizzle_in_child);
	CHECK_EQ(send_count(forked), 1);
	CHECK(is_guarded(send_count, forked));
}

static long progress;
static pthread_t latecomer;

@interface Slow : NSObject
@end

NOINLINE static void *send_progress(void *unused);

@implementation Slow
+ (long)progress
{
	return progress;
}

+ (void)initialize
{
	for (int i = 0; i < WARM; i++)
		CHECK_EQ(send_progress(NULL), 0);
	REQUIRE(!pthread_create(&latecomer, NULL, send_progress, NULL));
	usleep(20000);
	progress = 1;
}
@end

static void *send_progress(void *unused)
{
	return (void *)[Slow progress];
}

FRESH_TEST(sends_within_initialize_arm_nothing_for_another_thread)
{
	void *seen;

	CHECK_EQ(send_progress(NULL), 1);
	REQUIRE(!pthread_join(latecomer, &seen));
	CHECK_EQ(seen, 1);
}

@interface Slid : Grown {
	long value;
}
@end

@implementation Slid
- (long *)place
{
	return &value;
}
@end

/* The offset is not final when the loop starts. */
FRESH_TEST(an_inlined_body_reads_the_offset_of_an_ivar_that_has_slid)
{
	volatile int rounds = 2 * WARM;

	for (int i = 0; i < rounds; i++) {
		Slid *slid = [Slid new];

		CHECK_EQ((char *)[slid place] - (char *)slid, 5 * sizeof(long));
	}
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
