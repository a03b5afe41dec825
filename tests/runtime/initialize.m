// SPDX-License-Identifier: MIT
/* +initialize as one thread sees it. */
#include "root.h"

@interface Parent : Root
@end
@implementation Parent
+ (void)initialize
{
	event("Parent:%s", class_getName(self));
}

+ (long)value
{
	event("value");
	return 1;
}

- (long)value
{
	event("value");
	return 1;
}
@end

@interface Child : Parent
@end
@implementation Child
+ (void)initialize
{
	event("Child:%s", class_getName(self));
}
@end

@interface Replaced : Child
@end
@implementation Replaced
+ (void)initialize
{
	event("hidden");
}
@end

@implementation Replaced (Category)
+ (void)initialize
{
	event("category");
}
@end

@interface Recursive : Root
@end
@implementation Recursive
+ (void)initialize
{
	event("{");
	for (int warm = 0; warm < 2; warm++)
		event("%ld", [self value] + [[self new] value]);
	class_replaceMethod(self, @selector(value), (IMP)return_3, LONG_METHOD);
	event("%ld", [[self new] value]);
	event("}");
}

+ (long)value
{
	return 10;
}

- (long)value
{
	return 1;
}
@end

@interface Cluster : Root
@end
@interface Concrete : Cluster
@end

@implementation Cluster
+ (void)initialize
{
	event("Cluster{");
	[Concrete class];
	event("}");
}
@end

@implementation Concrete
+ (void)initialize
{
	event("Concrete");
}
@end

EMPTY_CLASS(Heir, Child);
EMPTY_CLASS(ByInstance, Parent);
EMPTY_CLASS(ByImplementation, Parent);
EMPTY_CLASS(BySetClass, Parent);
EMPTY_CLASS(ByHand, Parent);
EMPTY_CLASS(ByUnknownMessage, Parent);

TEST(superclass_goes_first_and_a_category_replaces)
{
	CHECK_EVENTS("");
	[Replaced value];
	CHECK_EVENTS("Parent:Parent Child:Child category value");
	[Replaced value];
	[[Replaced new] value];
	[Parent value];
	CHECK_EVENTS("value value value");
}

static void expect_ancestors_done(void)
{
	[Child class];
	check_state.events[0] = '\0';
}

TEST(inherited_method_runs_again_for_a_subclass)
{
	expect_ancestors_done();
	[Heir value];
	CHECK_EVENTS("Child:Heir value");
}

TEST(message_to_an_instance_initializes)
{
	id object = instance(objc_getClass("ByInstance"));

	expect_ancestors_done();
	[object value];
	CHECK_EVENTS("Parent:ByInstance value");
}

TEST(asking_for_an_implementation_initializes)
{
	expect_ancestors_done();
	CHECK(class_getMethodImplementation(objc_getClass("ByImplementation"),
					    @selector(value)));
	CHECK_EVENTS("Parent:ByImplementation");
}

TEST(setting_an_object_s_class_initializes)
{
	expect_ancestors_done();
	object_setClass([Root new], objc_getClass("BySetClass"));
	CHECK_EVENTS("Parent:BySetClass");
}

TEST(forwarded_message_initializes)
{
	expect_ancestors_done();
	survive_unknown_messages();
	CHECK_EQ([ByUnknownMessage other], FORWARDED);
	CHECK_EVENTS("Parent:ByUnknownMessage");
}

TEST(initialize_as_first_message_runs_twice)
{
	expect_ancestors_done();
	[ByHand initialize];
	CHECK_EVENTS("Parent:ByHand Parent:ByHand");
}

TEST(initializing_thread_may_message_and_change_the_class)
{
	CHECK_EQ([[Recursive new] value], 3);
	CHECK_EVENTS("{ 11 11 3 }");
}

TEST(subclass_messaged_by_its_superclass_runs_at_once)
{
	[Concrete class];
	CHECK_EVENTS("Cluster{ Concrete }");
}

/* Each class that this makes has the address of the one before. */
static Class place_subclass(Class superclass, long (*value)(id, SEL))
{
	static void *storage[2][OBJC_MAX_CLASS_SIZE / sizeof(void *)];
	Class cls = objc_initializeClassPair(
		superclass, "Placed", (Class)storage[0], (Class)storage[1]);

	add_method(cls, @selector(value), value);
	objc_registerClassPair(cls);
	return cls;
}

static long replace_a_subclass(id self, SEL sel)
{
	Class first, heir;

	if (class_getSuperclass(self) != [Root class])
		return 0;
	heir = fresh_class([Root class]);
	add_method(heir, @selector(value), return_2);
	first = place_subclass(self, return_1);
	CHECK_EQ([instance(first) value], 1);
	objc_disposeClassPair(first);
	/* This takes the table that only this thread had for the first. */
	CHECK_EQ([instance(heir) value], 2);
	event("%ld", [instance(place_subclass(self, return_3)) value]);
	return 0;
}

TEST(class_disposed_of_meanwhile_leaves_the_thread_no_table)
{
	Class cls = fresh_class([Root class]);

	add_method(metaclass(cls), @selector(initialize), replace_a_subclass);
	[cls class];
	CHECK_EVENTS("3");
}

#define DEPTH 200

static Class nested[DEPTH];
static int depth;

static long initialize_next(id self, SEL sel)
{
	if (++depth < DEPTH)
		[nested[depth] class];
	/* Every class that is under way still answers this thread. */
	CHECK_EQ([nested[0] class], nested[0]);
	CHECK_EQ([self class], self);
	return 0;
}

TEST(initializations_nest_deeply)
{
	for (int i = 0; i < DEPTH; i++) {
		nested[i] = fresh_class([Root class]);
		add_method(metaclass(nested[i]), @selector(initialize),
			   initialize_next);
	}
	[nested[0] class];
	CHECK_EQ(depth, DEPTH);
}

static long initialize_in_order(id self, SEL sel)
{
	CHECK_EQ(self, nested[depth++]);
	return 0;
}

TEST(long_chain_initializes_from_the_top)
{
	depth = 0;
	for (int i = 0; i < DEPTH; i++)
		nested[i] = fresh_class(i ? nested[i - 1] : [Root class]);
	add_method(metaclass(nested[0]), @selector(initialize),
		   initialize_in_order);
	[nested[DEPTH - 1] class];
	CHECK_EQ(depth, DEPTH);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
