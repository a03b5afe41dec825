// SPDX-License-Identifier: MIT
/*
 * The arena starts small and grows, so sends stay cached. This uses what both
 * libraries have, and is linked with each. KOBJC_TEST_PERCENT=100 runs it with
 * 100,000 classes, and with 1,000 classes of 500 selectors.
 */
#include <objc/runtime.h>
#include <pthread.h>
#include <sys/resource.h>

#include "check.h"

#define SELECTORS 500
#define THREADS 4
#define MIB (1L << 20)

static SEL selectors[SELECTORS];
static Class root;

static long scaled(long full)
{
	const char *percent = getenv("KOBJC_TEST_PERCENT");

	return full * (percent ? strtol(percent, NULL, 10) : 10) / 100;
}

static long method(void)
{
	return 1;
}

static IMP find(Class cls, int number)
{
	return class_getMethodImplementation(cls, selectors[number]);
}

static long virtual_size(void)
{
	FILE *sizes = fopen("/proc/self/statm", "re");
	char text[128];

	REQUIRE(sizes && fgets(text, sizeof(text), sizes) && !fclose(sizes));
	return strtol(text, NULL, 10) * getpagesize();
}

static int count_extents(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[512];
	int count = 0;

	REQUIRE(maps);
	while (fgets(line, sizeof(line), maps))
		count += !!strstr(line, "/dev/kobjc");
	fclose(maps);
	return count;
}

static Class *make_classes(long count)
{
	Class *classes = (Class *)calloc(count + 1, sizeof(Class));
	static long made;
	char name[32];

	REQUIRE(classes);
	for (long i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "C%ld",
			 __atomic_add_fetch(&made, 1, __ATOMIC_RELAXED));
		classes[i] = objc_allocateClassPair(root, name, 0);
		objc_registerClassPair(classes[i]);
	}
	return classes;
}

static void send_all(const Class *classes, int selector_count)
{
	for (; *classes; classes++)
		for (int i = 0; i < selector_count; i++)
			REQUIRE(find(*classes, i) ==
				(IMP)(void (*)(void))method);
}

/* A send that finds the arena full is cached by its next miss. */
static void check_cached(const Class *classes, int selector_count)
{
	long entries;

	send_all(classes, selector_count);
	send_all(classes, selector_count);
	entries = kernel_entries();
	send_all(classes, selector_count);
	CHECK_EQ(kernel_entries(), entries);
	CHECK(count_extents() > 1);
}

static void use_many_classes(void)
{
	check_cached(make_classes(scaled(100000)), 8);
}

TEST(many_classes_stay_cached)
{
	CHECK_QUIET(use_many_classes);
}

static Class *wide;

static void check_inherited_tables(void)
{
	long entries = kernel_entries();

	send_all(wide, SELECTORS);
	CHECK_EQ(kernel_entries(), entries);
	check_cached(make_classes(scaled(200)), SELECTORS);
}

static void use_many_selectors(void)
{
	wide = make_classes(scaled(1000));
	check_cached(wide, SELECTORS);
	CHECK_QUIET(check_inherited_tables);
}

TEST(many_selectors_stay_cached_in_a_child_too)
{
	CHECK_QUIET(use_many_selectors);
}

static void *warm(void *classes)
{
	send_all((Class *)classes, SELECTORS);
	return NULL;
}

static void grow_in_threads(void)
{
	pthread_t threads[THREADS];
	Class *classes[THREADS];

	for (int i = 0; i < THREADS; i++) {
		classes[i] = make_classes(25);
		REQUIRE(!pthread_create(&threads[i], NULL, warm,
					(void *)classes[i]));
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	for (int i = 0; i < THREADS; i++)
		check_cached(classes[i], SELECTORS);
}

TEST(threads_grow_it_together)
{
	CHECK_QUIET(grow_in_threads);
}

static void send_without_address_space(void)
{
	Class *classes = make_classes(100);
	struct rlimit limit;

	REQUIRE(!getrlimit(RLIMIT_AS, &limit));
	REQUIRE(!setrlimit(RLIMIT_AS, &(struct rlimit){ virtual_size() + MIB,
							limit.rlim_max }));
	send_all(classes, SELECTORS);
	REQUIRE(!setrlimit(RLIMIT_AS, &limit));
	check_cached(classes, SELECTORS);
}

TEST(a_lack_of_room_is_reported_once_and_outlived)
{
	CHECK_WARNS(send_without_address_space, "some messages will be slow",
		    "address space");
}

TEST(it_starts_small)
{
	CHECK(virtual_size() < 32 * MIB);
}

int main(int argc, char **argv)
{
	char name[32];

	root = objc_allocateClassPair(Nil, "Top", 0);
	objc_registerClassPair(root);
	for (int i = 0; i < SELECTORS; i++) {
		snprintf(name, sizeof(name), "m%d", i);
		selectors[i] = sel_registerName(name);
		class_addMethod(root, selectors[i], (IMP)(void (*)(void))method,
				"q@:");
	}
	return run_tests(argc, argv);
}
