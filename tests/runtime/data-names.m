// SPDX-License-Identifier: MIT
/*
 * Names that come from a program's input: any length, and any number. It is built
 * for both libraries. The cases build on each other.
 */

#include <dlfcn.h>
#include <objc/runtime.h>

#include "check.h"

/* Enough of this length to use up the budget for names in the kernel. */
#define FLOOD_LENGTH 3000
#define FLOOD_COUNT 3000
/* More than a table holds. */
#define FAILURES 3000

#define AS_IMP(function) ((IMP)(void *)(function))

__attribute__((objc_root_class))
@interface Model {
	Class isa;
}
@end

static int resolutions;

static long seven(id self, SEL sel)
{
	return 7;
}

@implementation Model

+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	if (strcmp(sel_getName(sel), "resolvedLate") != 0)
		return NO;
	resolutions++;
	return class_addMethod(self, sel, AS_IMP(seven), "l@:");
}

@end

/* Nothing names its method, and so the kernel knows it only once this is realized. */
@interface Unused : Model
@end

@implementation Unused

- (long)onlyInItsList
{
	return 8;
}

@end

#define MODEL objc_getClass("Model")

static SEL numbered(int length, int number)
{
	char *name;
	SEL sel;

	REQUIRE(asprintf(&name, "%0*d", length, number) > 0);
	sel = sel_registerName(name);
	CHECK_STR(sel_getName(sel), name);
	free(name);
	return sel;
}

static long send(Class cls, SEL sel)
{
	long (*imp)(id, SEL) = (void *)class_getMethodImplementation(cls, sel);
	id object = class_createInstance(cls, 0);
	long result = imp(object, sel);

	object_dispose(object);
	return result;
}

static void add_long_method(void)
{
	CHECK(!class_addMethod(MODEL, numbered(5000, 1), AS_IMP(seven), "l@:"));
	CHECK(!class_respondsToSelector(MODEL, sel_registerName("unrelated")));
}

TEST(a_name_of_a_megabyte_is_a_selector_that_nothing_has)
{
	SEL sel = numbered(1 << 20, 1);
	const char *text = sel_getName(sel);

	CHECK(!class_respondsToSelector(MODEL, sel));
	CHECK(!class_getInstanceMethod(MODEL, sel));
	CHECK(!objc_getClass(text));
	CHECK(numbered(1 << 20, 1) == sel);
	CHECK(!sel_isEqual(numbered(1 << 20, 2), sel));
	CHECK(sel_getName(sel) == text);
	CHECK_WARNS(add_long_method, "add a method", "4096 bytes in a name");
}

TEST(failures_neither_fill_a_table_nor_repeat_in_the_kernel)
{
	static SEL absent[FAILURES];
	SEL real = sel_registerName("real");
	const char *text = sel_getName(real);
	long bytes, entries;

	CHECK(class_addMethod(MODEL, real, AS_IMP(seven), "l@:"));
	CHECK_EQ(send(MODEL, real), 7);
	bytes = runtime_count("cache-bytes");
	for (int i = 0; i < FAILURES; i++) {
		absent[i] = numbered(8, i);
		CHECK(!class_respondsToSelector(MODEL, absent[i]));
	}
	CHECK(runtime_count("cache-bytes") - bytes < 80 << 10);

	entries = kernel_entries();
	for (int i = 0; i < FAILURES; i++)
		CHECK(!class_respondsToSelector(MODEL, absent[i]));
	CHECK_EQ(send(MODEL, real), 7);
	CHECK(kernel_entries() - entries < 5);
	CHECK(sel_getName(real) == text);

	CHECK(class_addMethod(MODEL, absent[FAILURES - 1], AS_IMP(seven),
			      "l@:"));
	CHECK(class_respondsToSelector(MODEL, absent[FAILURES - 1]));
}

TEST(many_names_take_only_so_much_of_the_kernel)
{
	long selectors;

	for (int i = 0; i < FLOOD_COUNT; i++)
		numbered(FLOOD_LENGTH, i);
	selectors = runtime_count("selectors");
	for (int i = FLOOD_COUNT; i < FLOOD_COUNT + 100; i++)
		CHECK(!class_respondsToSelector(MODEL,
						numbered(FLOOD_LENGTH, i)));
	CHECK_EQ(runtime_count("selectors"), selectors);
	CHECK(numbered(FLOOD_LENGTH, 0) == numbered(FLOOD_LENGTH, 0));
	CHECK(numbered(FLOOD_LENGTH, FLOOD_COUNT) ==
	      numbered(FLOOD_LENGTH, FLOOD_COUNT));
}

TEST(a_later_name_still_finds_its_method)
{
	SEL listed = sel_registerName("onlyInItsList");
	SEL added = sel_registerName("addedLate");
	Class cls = objc_getClass("Unused");
	long entries;

	CHECK_EQ(send(cls, listed), 8);
	CHECK(sel_isEqual(method_getName(class_getInstanceMethod(cls, listed)),
			  listed));
	method_setImplementation(class_getInstanceMethod(cls, listed),
				 AS_IMP(seven));
	CHECK_EQ(send(cls, listed), 7);

	CHECK(!class_respondsToSelector(cls, added));
	CHECK(!class_getInstanceMethod(cls, added));
	CHECK(class_addMethod(MODEL, added, AS_IMP(seven), "l@:"));
	CHECK(class_getInstanceMethod(cls, added));
	CHECK_EQ(send(cls, added), 7);
	CHECK_EQ(send(cls, sel_registerName("resolvedLate")), 7);
	CHECK_EQ(resolutions, 1);

	send(cls, added);
	entries = kernel_entries();
	for (int i = 0; i < 100; i++)
		CHECK_EQ(send(cls, added), 7);
	CHECK_EQ(kernel_entries(), entries);
}

TEST(a_bundle_gets_the_selector_that_the_program_has)
{
	SEL sel = sel_registerName("namedInTheBundle");
	void *bundle = dlopen("libdata-names-bundle.so", RTLD_NOW);
	SEL (*theirs)(void);

	REQUIRE(bundle);
	theirs = (SEL(*)(void))dlsym(bundle, "selector_of_bundle");
	CHECK(sel_isEqual(theirs(), sel));
	CHECK(sel_getName(theirs()) == sel_getName(sel));
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
