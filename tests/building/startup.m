// SPDX-License-Identifier: MIT
/*
 * The runtime starts when it is first needed. This file has no Objective-C in
 * it and the parent makes no call, so each child begins without a runtime.
 */
#include <Block.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <objc/kobjc.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <sched.h>
#include <sys/mount.h>

#include "check.h"

#define RACERS 4
#define RACES 20

extern struct objc_class root_class __asm__("OBJC_CLASS_$_NSObject");
#define ROOT_CLASS ((Class) & root_class)

static void hide_device(void)
{
	REQUIRE(!unshare(CLONE_NEWNS));
	REQUIRE(!mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL));
	REQUIRE(!mount("none", "/dev", "tmpfs", 0, NULL));
}

static void reveal_device(void)
{
	REQUIRE(!umount("/dev"));
}

static void check_missing_device_ends(void (*body)(void),
				      const char *last_words)
{
	struct child child = run_child(body);

	CHECK_EQ(child.status, EXIT_FAILURE);
	CHECK_CONTAINS(child.errors, last_words);
	CHECK_CONTAINS(child.errors, "cannot use /dev/kobjc: No such file");
	CHECK(!strstr(child.errors, "survived"));
}

static void find_class(void)
{
	CHECK_EQ(objc_getClass("NSObject"), ROOT_CLASS);
}

static void register_selector(void)
{
	CHECK_STR(sel_getName(sel_registerName("first")), "first");
}

/* These have the library send, with a selector that it has read too early. */
static void allocate(void)
{
	CHECK_EQ(object_getClass(objc_alloc_init(ROOT_CLASS)), ROOT_CLASS);
}

static void retain_block(void)
{
	id block = (id) ^ {};

	CHECK_EQ(objc_retain(block), block);
}

static void store_weak(void)
{
	id weak;

	objc_initWeak(&weak, (id)ROOT_CLASS);
	CHECK_EQ(objc_loadWeakRetained(&weak), ROOT_CLASS);
}

static void associate(void)
{
	objc_setAssociatedObject((id)ROOT_CLASS, "", (id)ROOT_CLASS,
				 OBJC_ASSOCIATION_RETAIN);
	CHECK_EQ(objc_getAssociatedObject((id)ROOT_CLASS, ""), ROOT_CLASS);
}

static void make_class(void)
{
	Class cls = objc_allocateClassPair(ROOT_CLASS, NULL, 0);

	CHECK_EQ(cls, Nil);
	CHECK(class_conformsToProtocol(ROOT_CLASS,
				       objc_getProtocol("NSObject")));
}

static int (*load_idle(const char *name))(void)
{
	void *library = dlopen(name, RTLD_NOW);

	REQUIRE(library);
	return (int (*)(void))dlsym(library, "ask_idle");
}

static void load_library(void)
{
	CHECK_EQ(load_idle("libidle.so")(), 42);
}

static void ask_whether_it_runs(void)
{
	CHECK_STR(kobjc_unavailable_reason(), NULL);
}

static void (*const first_uses[])(void) = {
	find_class,   register_selector, allocate,
	retain_block, store_weak,	 associate,
	make_class,   load_library,	 ask_whether_it_runs,
};

#define FIRST_USES (sizeof(first_uses) / sizeof(*first_uses))

static size_t chosen;

static void use_everything(void)
{
	CHECK_EQ(runtime_descriptor(), -1);
	first_uses[chosen]();
	CHECK(runtime_descriptor() >= 0);
	for (size_t i = 0; i < FIRST_USES; i++)
		first_uses[i]();
}

TEST(any_use_may_be_the_first)
{
	for (chosen = 0; chosen < FIRST_USES; chosen++)
		CHECK_QUIET(use_everything);
}

static pthread_barrier_t starting_line;

static void *race(void *number)
{
	pthread_barrier_wait(&starting_line);
	/* Not load_library(): a fork during a dlopen() is the program's risk. */
	first_uses[(chosen + (size_t)number) % (FIRST_USES - 2)]();
	return NULL;
}

static void race_with_a_fork(void)
{
	pthread_t threads[RACERS];

	pthread_barrier_init(&starting_line, NULL, RACERS + 1);
	for (size_t i = 0; i < RACERS; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, race, (void *)i));
	pthread_barrier_wait(&starting_line);
	CHECK_QUIET(find_class);
	for (size_t i = 0; i < RACERS; i++)
		pthread_join(threads[i], NULL);
}

TEST(threads_and_a_fork_race_to_be_first)
{
	for (chosen = 0; chosen < RACES; chosen++)
		CHECK_QUIET(race_with_a_fork);
}

static void load_decoy(void)
{
	unsigned int before, after;

	free(objc_copyImageNames(&before));
	REQUIRE(dlopen("libdecoy.so", RTLD_NOW));
	load_library();
	free(objc_copyImageNames(&after));
	CHECK_EQ(after, before + 1);
}

TEST(another_constructor_is_not_taken_for_an_image)
{
	CHECK_QUIET(load_decoy);
}

static void nothing(void)
{
}

static void do_without(void)
{
	int value = 7;
	int (^block)(void);

	hide_device();
	block = Block_copy(^{
		return value;
	});
	CHECK_EQ(block(), 7);
	Block_release(block);
	CHECK_QUIET(nothing);
}

TEST(blocks_and_forks_need_no_module)
{
	CHECK_QUIET(do_without);
}

static void check_reason(const char *cause, const char *remedy)
{
	const char *reason;

	errno = EDOM;
	reason = kobjc_unavailable_reason();
	CHECK_EQ(errno, EDOM);
	REQUIRE(reason);
	CHECK_CONTAINS(reason, cause);
	CHECK_CONTAINS(reason, remedy);
}

static void check_limit(int resource, rlim_t value, const char *cause,
			const char *remedy)
{
	struct rlimit old;

	REQUIRE(!getrlimit(resource, &old));
	REQUIRE(!setrlimit(resource, &(struct rlimit){ value, old.rlim_max }));
	check_reason(cause, remedy);
	REQUIRE(!setrlimit(resource, &old));
	CHECK_EQ(runtime_descriptor(), -1);
}

static void ask_until_it_runs(void)
{
	hide_device();
	check_reason(strerror(ENOENT), "sandbox");
	reveal_device();
	check_limit(RLIMIT_NOFILE, 3, strerror(EMFILE), "descriptor");
	check_limit(RLIMIT_AS, 1 << 20, strerror(ENOMEM), "address space");
	ask_whether_it_runs();
	allocate();
}

TEST(a_host_can_ask_why_not_and_ask_again)
{
	CHECK_QUIET(ask_until_it_runs);
}

static void run_in_little_space(void)
{
	rlim_t limit = 64 << 20;

	REQUIRE(!setrlimit(RLIMIT_AS, &(struct rlimit){ limit, limit }));
	use_everything();
	CHECK_QUIET(allocate);
}

TEST(it_fits_under_a_limit_on_address_space)
{
	chosen = 0;
	CHECK_QUIET(run_in_little_space);
}

static void call_without_module(void)
{
	hide_device();
	fputs("calling\n", stderr);
	find_class();
	fputs("survived\n", stderr);
}

TEST(a_call_without_the_module_ends_the_process)
{
	check_missing_device_ends(call_without_module, "calling");
}

static void load_then_send(void)
{
	int (*ask_idle)(void);

	hide_device();
	CHECK(!dlclose(dlopen("libidle-plugin.so", RTLD_NOW)));
	ask_idle = load_idle("libidle.so");
	fputs("sending\n", stderr);
	ask_idle();
	fputs("survived\n", stderr);
}

TEST(a_host_outlives_loading_a_library_that_it_cannot_use)
{
	check_missing_device_ends(load_then_send, "sending");
}

static void load_then_get_the_module(void)
{
	int (*ask_idle)(void);

	hide_device();
	CHECK(!dlclose(dlopen("libidle-plugin.so", RTLD_NOW)));
	ask_idle = load_idle("libidle.so");
	check_reason(strerror(ENOENT), "sandbox");
	reveal_device();

	/* The first of these has read a selector before the runtime starts. */
	CHECK_EQ(ask_idle(), 42);
	CHECK_EQ(ask_idle(), 42);
	ask_whether_it_runs();
}

TEST(a_library_works_once_the_module_has_come)
{
	CHECK_QUIET(load_then_get_the_module);
}

static void load_eager_library(void)
{
	hide_device();
	fputs("loading\n", stderr);
	load_idle("libeager.so");
	fputs("survived\n", stderr);
}

TEST(a_load_method_is_never_skipped)
{
	check_missing_device_ends(load_eager_library, "loading");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
