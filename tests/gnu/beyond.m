// SPDX-License-Identifier: MIT
/* What goes wrong on GCC's library, and so cannot be compared with it. */
#include <stdint.h>

#include "../runtime/check.h"
#include "root.h"

typedef float wide __attribute__((vector_size(32), aligned(32)));

struct box {
	wide vectors[2];
};

@interface Holder : Root {
	struct box box;
}
@end

@implementation Holder
@end

EMPTY_CLASS(HolderChild, Holder);

static void check_aligned(Class cls, size_t alignment)
{
	for (int i = 0; i < 32; i++) {
		id object = class_createInstance(cls, i);

		CHECK_EQ((uintptr_t)object % alignment, 0);
		CHECK_EQ((uintptr_t)object_copy(object, i) % alignment, 0);
	}
}

TEST(an_instance_is_as_aligned_as_its_ivars)
{
	Class made = objc_allocateClassPair(CLASS(HolderChild), "Made", 0);

	CHECK(class_addIvar(made, "line", 256, 8, "[256c]"));
	objc_registerClassPair(made);
	check_aligned(CLASS(HolderChild), 32);
	check_aligned(objc_allocateClassPair(made, "MadeChild", 0), 256);
}

static const char *name_of_mock(id self, SEL sel)
{
	return "mock";
}

@interface Service : Root
@end

@implementation Service
+ (BOOL)resolveClassMethod:(SEL)sel
{
	event("%s", class_getName(self));
	return class_addMethod(object_getClass(self), sel, AS_IMP(name_of_mock),
			       "r*@:");
}
@end

TEST(a_subclass_of_a_mocked_class_inherits_the_mock)
{
	Class cls = CLASS(Service), late;
	Class mock = objc_allocateClassPair(cls, "Mock", 0);

	objc_registerClassPair(mock);
	object_setClass(cls, object_getClass(mock));
	class_addMethod(META(Mock), @selector(name), AS_IMP(name_of_mock),
			"r*@:");
	late = objc_allocateClassPair(cls, "Late", 0);
	objc_registerClassPair(late);
	CHECK_STR(ask(late, @selector(name)), "mock");

	CHECK_STR(ask(cls, @selector(absent)), "mock");
	CHECK_EVENTS("Service");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
