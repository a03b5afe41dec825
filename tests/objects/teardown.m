// SPDX-License-Identifier: MIT
/* The order in which objects, pools, classes and plug-ins end. */
#include "probe.h"

#define PLUGIN "libtenant.so"

static char key;

/* Keeps its memory, so that a message after -dealloc is seen and survived. */
@interface Lingerer : Probe
@end

static void (^last_act)(id dying);

@implementation Lingerer
- (oneway void)release
{
	CHECK_EQ(state, PROBE_ALIVE);
	[super release];
}

- (instancetype)autorelease
{
	CHECK_EQ(state, PROBE_ALIVE);
	return [super autorelease];
}

#pragma clang diagnostic ignored "-Wobjc-missing-super-calls"
- (void)dealloc
{
	if (last_act)
		last_act(self);
	objc_destructInstance(self);
	state = 0;
	event("gone");
}
@end

static void end_with(void (^act)(id dying))
{
	last_act = act;
	@autoreleasepool {
		[[Lingerer new] release];
	}
	last_act = NULL;
}

__attribute__((noinline)) static void ignore(id obj)
{
	__asm__ volatile("" : : "r"(obj));
}

TEST(an_object_stays_out_of_the_pool_during_its_dealloc)
{
	end_with(^(id dying) {
		[[dying retain] autorelease];
	});
	end_with(^(id dying) {
		objc_retainAutorelease(dying);
	});
	/* Optimized, this looks like a caller that will take the reference. */
	end_with(^(id dying) {
		ignore(objc_retainAutoreleaseReturnValue(dying));
		event("returned");
	});
	CHECK_EVENTS("gone gone returned gone");
}

/* Runs a block as it goes. */
@interface Mourner : NSObject
@property (copy) void (^farewell)(void);
@end

@implementation Mourner
- (void)dealloc
{
	_farewell();
	[_farewell release];
	[super dealloc];
}
@end

static void when_released_by(id owner, void (^farewell)(void))
{
	Mourner *mourner = [Mourner new];

	mourner.farewell = farewell;
	objc_setAssociatedObject(owner, &key, mourner, OBJC_ASSOCIATION_RETAIN);
	[mourner release];
}

TEST(so_does_one_that_is_destructed_without_a_last_release)
{
	Lingerer *owner = [Lingerer new];
	void *address = owner;

	when_released_by(owner, ^{
		[[(id)address retain] autorelease];
	});
	@autoreleasepool {
		[owner dealloc];
	}
	CHECK_EVENTS("gone");
}

static void pop_twice(void)
{
	void *pool = objc_autoreleasePoolPush();

	objc_autoreleasePoolPop(pool);
	objc_autoreleasePoolPop(pool);
}

static void pop_inner_after_outer(void)
{
	void *outer = objc_autoreleasePoolPush();
	void *inner = objc_autoreleasePoolPush();

	objc_autoreleasePoolPop(outer);
	objc_autoreleasePoolPop(inner);
}

static void pop_after_another_took_its_place(void)
{
	void *pool = objc_autoreleasePoolPush();

	objc_autoreleasePoolPop(pool);
	objc_autoreleasePoolPush();
	[[NSObject new] autorelease];
	objc_autoreleasePoolPop(pool);
}

static void *foreign_pool;

static void push_or_pop_foreign_pool(void)
{
	void *pool = objc_autoreleasePoolPush();

	if (foreign_pool)
		objc_autoreleasePoolPop(foreign_pool);
	foreign_pool = pool;
}

static void pop_another_threads(void)
{
	join_thread(start_thread(push_or_pop_foreign_pool));
	join_thread(start_thread(push_or_pop_foreign_pool));
}

TEST(popping_a_pool_that_is_gone_is_fatal)
{
	CHECK_FATAL(pop_twice, "not open");
	CHECK_FATAL(pop_inner_after_outer, "not open");
	CHECK_FATAL(pop_after_another_took_its_place, "not open");
	CHECK_FATAL(pop_another_threads, "not open");
}

static Class make_class(Class superclass, const char *name)
{
	Class cls = objc_allocateClassPair(superclass, name, 0);

	objc_registerClassPair(cls);
	return cls;
}

TEST(a_class_outlasts_what_it_and_its_metaclass_own)
{
	Class cls = make_class([Probe class], "Made");

	when_released_by(object_getClass(cls), ^{
		[new_named(cls, "instance") autorelease];
		when_released_by(cls, ^{
			event("%s",
			      class_getName([objc_getClass("Made") self]));
		});
	});
	@autoreleasepool {
		objc_disposeClassPair(cls);
	}
	CHECK_EVENTS("~instance Made");
	CHECK(!objc_getClass("Made"));
}

static void dispose_of_a_parent(void)
{
	Class parent = make_class([NSObject class], "Parent");

	make_class(parent, "Child");
	when_released_by(parent, ^{
		event("released");
	});
	objc_disposeClassPair(parent);
	CHECK_EVENTS("");
}

TEST(a_class_that_cannot_go_keeps_what_it_owns)
{
	CHECK_WARNS(dispose_of_a_parent, "Parent");
}

static void *plugin;

static Class load_tenant(void)
{
	plugin = dlopen(PLUGIN, RTLD_NOW);
	REQUIRE(plugin);
	return objc_getClass("Tenant");
}

TEST(a_plugins_classes_outlast_what_any_of_them_owns)
{
	Class tenant = load_tenant(), lodger = objc_getClass("Lodger");
	Class copy = objc_duplicateClass(tenant, "Copy", 0);
	id weak_copy = nil;

	objc_storeWeak(&weak_copy, copy);
	when_released_by(copy, ^{
		event("copy");
	});
	when_released_by(lodger, ^{
		[[lodger new] autorelease];
		when_released_by(tenant, ^{
			event("%s", class_getName([tenant self]));
		});
	});
	@autoreleasepool {
		dlclose(plugin);
	}
	CHECK_EVENTS("copy Tenant");
	CHECK(!objc_loadWeak(&weak_copy));
}

static void send_to_copy_of_unloaded_class(void)
{
	id obj = class_createInstance(
		objc_duplicateClass(load_tenant(), "Copy", 0), 0);

	[obj hash];
	dlclose(plugin);
	/* One of these gets the bytes of the copy's table. */
	for (int i = 0; i < 20; i++) {
		char name[] = { 'A' + i, '\0' };

		[class_createInstance(make_class([NSObject class], name), 0)
			hash];
	}
	[obj hash];
}

TEST(a_duplicate_of_an_unloaded_class_takes_no_message)
{
	CHECK_FATAL(send_to_copy_of_unloaded_class, "hash", "is not a class");
}

static Class last_class;
static bool last_class_is_expected, has_sender;
static unsigned long sends;

/* Called by the destructor of a library that the plug-in depends on. */
void last_words(void)
{
	if (!last_class)
		return;
	/* The second send to end began after the plug-in's destructor. */
	__atomic_store_n(&sends, 0, __ATOMIC_RELAXED);
	while (has_sender && __atomic_load_n(&sends, __ATOMIC_RELAXED) < 2)
		sched_yield();
	CHECK_EQ(!!objc_getClass("Tenant"), last_class_is_expected);
	if (last_class_is_expected)
		CHECK([[last_class new] isKindOfClass:last_class]);
	_exit(42);
}

static void exit_with_plugin(void)
{
	last_class = load_tenant();
	last_class_is_expected = true;
	exit(0);
}

static void close_plugin(void)
{
	dlclose(plugin);
	last_class_is_expected = false;
}

static void close_plugin_during_exit(void)
{
	atexit(close_plugin);
	exit_with_plugin();
}

TEST(exit_unloads_nothing_but_a_dlclose_within_it_does)
{
	CHECK_EQ(run_child(exit_with_plugin).status, 42);
	CHECK_EQ(run_child(close_plugin_during_exit).status, 42);
}

static void *send_for_ever(void *obj)
{
	for (;;) {
		[(id)obj hash];
		__atomic_add_fetch(&sends, 1, __ATOMIC_RELAXED);
	}
}

static void exit_while_a_thread_sends(void)
{
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, send_for_ever,
				[load_tenant() new]));
	has_sender = true;
	exit_with_plugin();
}

TEST(a_thread_may_send_to_a_plugins_object_during_exit)
{
	CHECK_EQ(run_child(exit_while_a_thread_sends).status, 42);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
