// SPDX-License-Identifier: MIT
/* Work that the library does without a send gets its send back at the next call. */
#include <objc/runtime.h>

#include "probe.h"

static IMP original;
static long calls;

static id counting_method(id self, SEL sel)
{
	calls++;
	return ((id(*)(id, SEL))original)(self, sel);
}

static Class subject;

static void use_everything(void)
{
	id obj = objc_alloc_init(subject), strong = nil, weak;

	@autoreleasepool {
		objc_storeStrong(&strong, obj);
		objc_initWeak(&weak, obj);
		objc_release(objc_loadWeakRetained(&weak));
		objc_autorelease(objc_retainAutoreleasedReturnValue(obj));
		objc_storeStrong(&strong, nil);
		objc_release(obj);
	}
	CHECK_EQ(weak, nil);
}

static long calls_of_one_use(void)
{
	calls = 0;
	use_everything();
	return calls;
}

static Class new_class(Class superclass)
{
	static int serial;
	char name[32];
	Class cls;

	sprintf(name, "Subject%d", serial++);
	cls = objc_allocateClassPair(superclass, name, 0);
	objc_registerClassPair(cls);
	return cls;
}

/* @times is how often use_everything() would send it, if it sent everything. */
static void check_method(const char *name, long times)
{
	Class parent = new_class([NSObject class]),
	      other = new_class([NSObject class]);
	SEL sel = sel_registerName(name + 1);
	Class holder = *name == '+' ? object_getClass(parent) : parent;
	Method method;

	subject = new_class(parent);
	original = class_getMethodImplementation(holder, sel);
	calls_of_one_use();
	calls_of_one_use();
	class_addMethod(holder, sel, (IMP)counting_method, "@16@0:8");
	check_equal(CHECK_HERE, name, calls_of_one_use(), times);

	method = class_getInstanceMethod(holder, sel);
	method_setImplementation(method, original);
	check_equal(CHECK_HERE, name, calls_of_one_use() + calls_of_one_use(),
		    0);
	method_setImplementation(method, (IMP)counting_method);
	calls = 0;
	join_thread(start_thread(use_everything));
	check_equal(CHECK_HERE, name, calls, times);

#pragma clang diagnostic ignored "-Wdeprecated-declarations"
	class_setSuperclass(subject, other);
	check_equal(CHECK_HERE, name, calls_of_one_use() + calls_of_one_use(),
		    0);
	class_setSuperclass(subject, parent);
	check_equal(CHECK_HERE, name, calls_of_one_use(), times);
}

TEST(counting)
{
	check_method("-retain", 3);
	check_method("-release", 4);
	check_method("-autorelease", 1);
}

TEST(weak_references)
{
	check_method("-retainWeakReference", 1);
	check_method("-_tryRetain", 1);
	check_method("-allowsWeakReference", 1);
	check_method("-_isDeallocating", 1);
}

TEST(allocation)
{
	check_method("+alloc", 1);
	check_method("+allocWithZone:", 1);
	check_method("-init", 1);
	check_method("-dealloc", 1);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
