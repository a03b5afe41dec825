// SPDX-License-Identifier: MIT
/* Methods, and the functions of <objc/message.h> called by hand. */
#include <complex.h>

#include "lists.h"
#include "stret.h"

struct big {
	long parts[4];
};

@interface Base : NSObject
@end

@implementation Base
+ (int)kind
{
	return 9;
}

- (int)add:(int)a to:(double)b
{
	return _cmd == @selector(add:to:) ? a + (int)b : -1;
}

- (struct big)count:(long)from
{
	return (struct big){ { from, from + 1, from + 2, (long)_cmd } };
}

- (long double)third
{
	return 1.0L / 3;
}

- (long double complex)point
{
	return 1.5L + 2.5L * I;
}
@end

@interface Derived : Base
@end

@implementation Derived
- (int)add:(int)a to:(double)b
{
	return 0;
}

- (struct big)count:(long)from
{
	return (struct big){};
}
@end

static int one(id self, SEL _cmd)
{
	return 1;
}

static int two(id self, SEL _cmd)
{
	return 2;
}

static int send(id object, SEL sel)
{
	return ((int (*)(id, SEL))objc_msgSend)(object, sel);
}

TEST(finding_methods)
{
	Method third = class_getInstanceMethod([Base class], @selector(third));
	Method kind = class_getClassMethod([Derived class], @selector(kind));

	CHECK_EQ(method_getName(third), @selector(third));
	CHECK_STR(method_getTypeEncoding(third), "D16@0:8");
	CHECK_EQ(class_getInstanceMethod([Derived class], @selector(third)),
		 third);
	CHECK_EQ(class_getMethodImplementation([Derived class],
					       @selector(third)),
		 method_getImplementation(third));
	CHECK_EQ(method_getName(kind), @selector(kind));
	CHECK_EQ(class_getClassMethod(objc_getMetaClass("Base"),
				      @selector(kind)),
		 kind);
	CHECK(!class_getInstanceMethod([Base class], @selector(kind)));
	CHECK(!class_getClassMethod([Base class], @selector(third)));
	CHECK(class_respondsToSelector([Derived class], @selector(third)));
	CHECK(!class_respondsToSelector([Derived class], @selector(kind)));
	CHECK_EQ(class_getMethodImplementation([Base class], @selector(kind)),
		 _objc_msgForward);
	CHECK_EQ(class_getMethodImplementation_stret([Base class],
						     @selector(kind)),
		 _objc_msgForward_stret);
}

TEST(method_lists)
{
	CHECK_NAMES(class_copyMethodList([Derived class], &list_count),
		    method_text, "add:to: count:");
	CHECK_NAMES(class_copyMethodList(objc_getMetaClass("Base"),
					 &list_count),
		    method_text, "kind");
	CHECK_NAMES(class_copyMethodList(objc_getMetaClass("Derived"),
					 &list_count),
		    method_text, "");
}

TEST(descriptions_are_separate_and_stay)
{
	Method third = class_getInstanceMethod([Base class], @selector(third));
	Method point = class_getInstanceMethod([Base class], @selector(point));
	struct objc_method_description *first = method_getDescription(third);

	CHECK_EQ(method_getDescription(point)->name, @selector(point));
	CHECK_EQ(first->name, @selector(third));
	CHECK_EQ(first->types, method_getTypeEncoding(third));
	CHECK_EQ(method_getDescription(third), first);
}

TEST(changing_methods)
{
	SEL a = sel_registerName("a"), b = sel_registerName("b");
	id object = [Derived new];
	Class cls = [Base class];
	char types[] = "i@:";
	Method first, second;

	CHECK(class_addMethod(cls, a, (IMP)one, types));
	types[0] = 'v';
	CHECK(!class_addMethod(cls, a, (IMP)two, "i@:"));
	CHECK(!class_replaceMethod(cls, b, (IMP)one, NULL));
	CHECK_EQ(class_replaceMethod(cls, b, (IMP)two, "i@:"), one);
	first = class_getInstanceMethod(cls, a);
	second = class_getInstanceMethod(cls, b);
	CHECK_STR(method_getTypeEncoding(first), "i@:");
	CHECK_STR(method_getTypeEncoding(second), "");
	CHECK_EQ(10 * send(object, a) + send(object, b), 12);

	method_exchangeImplementations(first, second);
	CHECK_EQ(10 * send(object, a) + send(object, b), 21);
	CHECK_EQ(method_setImplementation(first, (IMP)one), two);
	CHECK_EQ(method_getImplementation(first), one);
	CHECK_EQ(send(object, a), 1);
	CHECK(class_addMethod([Derived class], a, (IMP)two, "i@:"));
	CHECK_EQ(send(object, a), 2);
	[object release];
}

static long entries_for_a_send(void)
{
	long before = kernel_entries();

	CHECK_EQ([Derived kind], 9);
	return kernel_entries() - before;
}

TEST(flushing_caches)
{
	Class meta = objc_getMetaClass("Base");

	entries_for_a_send();
	CHECK_EQ(entries_for_a_send(), 0);
	_objc_flush_caches(meta);
	CHECK_EQ(entries_for_a_send(), 1);
	_objc_flush_caches(Nil);
	CHECK_EQ(entries_for_a_send(), 1);
}

TEST(sends_by_hand)
{
	id object = [Derived new];
	struct objc_super base = { object, [Base class] };
	int (*add)(void *, SEL, int, double);
	struct big (*count)(void *, SEL, long);

	add = (typeof(add))objc_msgSend;
	CHECK_EQ(add(object, @selector(add:to:), 3, 4), 0);
	add = (typeof(add))objc_msgSendSuper;
	CHECK_EQ(add(&base, @selector(add:to:), 3, 4), 7);
	count = (typeof(count))objc_msgSend_stret;
	CHECK_EQ(count(object, @selector(count:), 5).parts[2], 0);
	count = (typeof(count))objc_msgSendSuper_stret;
	CHECK_EQ(count(&base, @selector(count:), 5).parts[2], 7);
	CHECK(((long double (*)(id, SEL))objc_msgSend_fpret)(
		      object, @selector(third)) == 1.0L / 3);
	CHECK(((long double complex (*)(id, SEL))objc_msgSend_fp2ret)(
		      object, @selector(point)) == 1.5L + 2.5L * I);
	[object release];
}

static int product(id self, SEL _cmd, int a, double b)
{
	return a * (int)b;
}

TEST(invoking_a_method)
{
	int (*add)(id, Method, int, double) = (typeof(add))method_invoke;
	struct big (*count)(id, Method, long) =
		(typeof(count))method_invoke_stret;
	Class cls = [Base class];
	Method adder = class_getInstanceMethod(cls, @selector(add:to:));
	Method counter = class_getInstanceMethod(cls, @selector(count:));
	id object = [Derived new];

	CHECK_EQ(add(object, adder, 3, 4), 7);
	CHECK_EQ(count(object, counter, 5).parts[2], 7);
	CHECK_EQ(count(object, counter, 5).parts[3], @selector(count:));
	method_setImplementation(adder, (IMP)product);
	CHECK_EQ(add(object, adder, 3, 4), 12);
	[object release];
}

static long forwarded(id self, SEL _cmd, long value)
{
	event("%s", sel_getName(_cmd));
	return value + 1;
}

static struct big forwarded_stret(id self, SEL _cmd, long value)
{
	event("stret-%s", sel_getName(_cmd));
	return (struct big){ { value + 2 } };
}

TEST(forwarding_by_hand)
{
	long (*plain)(id, SEL, long) = (typeof(plain))_objc_msgForward;
	struct big (*stret)(id, SEL, long) =
		(typeof(stret))_objc_msgForward_stret;

	objc_setForwardHandler(forwarded, forwarded_stret);
	CHECK_EQ(plain([Base class], @selector(kind), 10), 11);
	if (!HAS_STRET)
		objc_setForwardHandler(forwarded_stret, NULL);
	CHECK_EQ(stret([Base class], @selector(kind), 10).parts[0], 12);
	CHECK_EVENTS("kind stret-kind");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
