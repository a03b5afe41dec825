// SPDX-License-Identifier: MIT
/*
 * Linked in many ways, with libraries linked the same way. No symbol refers to
 * most of what it checks, so only the runtime's sections keep that alive.
 */
#include "root.h"
#include "stret.h"

SEL selector_of_classless_library(void);

EMPTY_CLASS(Referenced, Root);

TEST(loads_ran_once_in_order)
{
	CHECK_EVENTS("Root(Library) Unreferenced Root(Program)");
}

TEST(unreferenced_classes_are_kept)
{
	CHECK_EQ([objc_getClass("Unreferenced") value], 12);
	CHECK(objc_getClass("UnreferencedAndLazy"));
}

TEST(categories_are_kept)
{
	CHECK_EQ([Referenced value], 2);
	CHECK_EQ([[Referenced new] value], 3);
	CHECK_EQ([Referenced other], 4);
	CHECK_EQ([[Referenced new] other], 5);
}

TEST(protocols_are_kept)
{
	CHECK(class_conformsToProtocol(objc_getClass("Unreferenced"),
				       objc_getProtocol("Adopted")));
}

TEST(image_without_a_class_gets_its_selectors)
{
	CHECK(selector_of_classless_library() == @selector(value));
}

/* A position-dependent program has addresses of its own for both. */
TEST(forwarding_is_recognized_by_its_address)
{
	SEL absent = sel_registerName("absent");
	Class cls = [Referenced class];

	CHECK_EQ(class_getMethodImplementation(cls, absent), _objc_msgForward);
	CHECK_EQ(class_getMethodImplementation_stret(cls, absent),
		 _objc_msgForward_stret);

	class_addMethod(cls, absent, _objc_msgForward, "v@:");
	CHECK_EQ(method_getImplementation(class_getInstanceMethod(cls, absent)),
		 _objc_msgForward);
	CHECK_EQ(class_getMethodImplementation_stret(cls, absent),
		 _objc_msgForward_stret);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
