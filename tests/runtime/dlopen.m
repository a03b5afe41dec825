// SPDX-License-Identifier: MIT
/* Ordinary libraries that arrive later. They stay, so each case forks. */
#include "hosted.h"
#include "tasks.h"

#define NUMBERED_LIBRARIES 4

EMPTY_CLASS(HostChild, Host);
EMPTY_CLASS(HostGrandchild, HostChild);

static void open_from_class_load(void)
{
	open_library("libclass-opens.so", 0);
	CHECK_EVENTS("Opener{ inner-constructor } Next Inner "
		     "Opener(Extra) Inner(Extra) outer-constructor");
}

TEST(outermost_call_runs_nested_loads)
{
	CHECK_QUIET(open_from_class_load);
}

static void open_from_category_load(void)
{
	open_library("libcategory-opens.so", 0);
	CHECK_EVENTS("Root(Opener){ inner-constructor } Root(Next) "
		     "Inner Inner(Extra)");
}

TEST(new_class_waits_for_the_batch_of_categories)
{
	CHECK_QUIET(open_from_category_load);
}

static void extend_warm_classes(void)
{
	Class classes[] = { [Host class],
			    [HostChild class],
			    [HostGrandchild class] };

	survive_unknown_messages();
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		CHECK_EQ([[classes[i] new] value], 1);
		CHECK_EQ([classes[i] value], 10);
		CHECK_EQ([[classes[i] new] other], FORWARDED);
		CHECK(!class_respondsToSelector(classes[i], @selector(other)));
	}
	CHECK(!objc_getClass("Guest"));
	open_library("libextension.so", 0);
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		CHECK_EQ([[classes[i] new] value], 2);
		CHECK_EQ([classes[i] value], 20);
		CHECK(class_respondsToSelector(classes[i], @selector(other)));
		CHECK_EQ([[classes[i] new] other], 3);
	}
	/* The category's +initialize came too late to be called. */
	CHECK_EVENTS("Guest Host(Extension)");
	CHECK_EQ([[objc_getClass("Guest") new] value], 102);
}

TEST(category_reaches_warm_descendants)
{
	CHECK_QUIET(extend_warm_classes);
}

static void extend_unrealized_class(void)
{
	open_library("libextension.so", 0);
	CHECK_EQ(realized_by_lookup("Dormant"), 1);
	CHECK_EQ([[Dormant new] value], 2);
}

TEST(category_is_queued_on_an_unrealized_class)
{
	CHECK_QUIET(extend_unrealized_class);
}

static void close_ordinary_library(void)
{
	CHECK(!dlclose(open_library("libinner.so", 0)));
	CHECK_EVENTS("Inner Inner(Extra) inner-constructor");
	CHECK_EQ([objc_getClass("Inner") value], 1);
	open_library("libinner.so", RTLD_NOLOAD);
	CHECK_EVENTS("");
}

TEST(dlclose_leaves_an_ordinary_library)
{
	CHECK_QUIET(close_ordinary_library);
}

static atomic_int next_opener;

static void open_numbered_libraries(void)
{
	int first = next_opener++;

	for (int i = 0; i < NUMBERED_LIBRARIES; i++) {
		int number = (first + i) % NUMBERED_LIBRARIES + 1;
		char name[32];

		snprintf(name, sizeof(name), "libnumbered%d.so", number);
		open_library(name, 0);
		snprintf(name, sizeof(name), "Numbered%d", number);
		CHECK_EQ([[objc_getClass(name) new] value], number);
		/* Both +loads have run, once. */
		CHECK_EQ([objc_getClass(name) value], 2);
	}
}

static void open_from_threads(void)
{
	struct task tasks[2 * NUMBERED_LIBRARIES];

	for (size_t i = 0; i < ARRAY_SIZE(tasks); i++)
		start_task(&tasks[i], open_numbered_libraries);
	for (size_t i = 0; i < ARRAY_SIZE(tasks); i++)
		join_task(&tasks[i]);
}

TEST(threads_open_libraries_at_once)
{
	for (int round = 0; round < 3; round++)
		CHECK_QUIET(open_from_threads);
}

static Class twin_class(void *library)
{
	return ((Class(*)(void))library_symbol(library, "twin_class"))();
}

static int twin_count(void *library, const char *function)
{
	return ((int (*)(void))library_symbol(library, function))();
}

static void open_separate_twins(void)
{
	void *first = open_library("libtwin1.so", RTLD_GLOBAL);
	void *second = open_library("libtwin2.so", RTLD_GLOBAL);

	CHECK_EQ(objc_getClass("Twin"), twin_class(first));
	CHECK_EQ(twin_count(second, "twin_initializations"), 0);
	CHECK(twin_class(first) != twin_class(second));
	CHECK_STR(class_getName(twin_class(second)), "Twin");
	CHECK_EQ([[twin_class(first) new] value], 1);
	CHECK_EQ([[twin_class(second) new] value], 2);
	CHECK_EQ(twin_count(first, "twin_loads"), 1);
	CHECK_EQ(twin_count(second, "twin_loads"), 1);
	CHECK_EQ(twin_count(first, "twin_initializations"), 1);
	CHECK_EQ(twin_count(second, "twin_initializations"), 1);
}

TEST(duplicate_name_warns_and_both_classes_work)
{
	CHECK_WARNS(open_separate_twins, "Twin", "/libtwin1.so and by /",
		    "/libtwin2.so;");
}

static void open_merged_twins(void)
{
	void *first = open_library("libtwin1.so", RTLD_GLOBAL);
	void *second = open_library("libtwin3.so", RTLD_GLOBAL);

	CHECK_EQ(twin_class(second), twin_class(first));
	CHECK_EQ([[twin_class(second) new] value], 1);
	CHECK_EQ(twin_count(first, "twin_loads"), 1);
	CHECK_EQ(twin_count(second, "twin_loads"), 0);
	CHECK_EQ(twin_count(first, "twin_initializations"), 1);
}

TEST(one_address_in_two_images_is_one_class)
{
	CHECK_QUIET(open_merged_twins);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
