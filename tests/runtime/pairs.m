// SPDX-License-Identifier: MIT
/* The life of a class made at run time. */
#include "root.h"

EMPTY_CLASS(Compiled, Root);
EMPTY_CLASS(Unrealized, Root);

TEST(pair_is_realized_at_birth_and_named_when_registered)
{
	long before = runtime_count("realized");
	Class cls = objc_allocateClassPair(objc_getClass("Root"), "Pair", 0);

	REQUIRE(cls);
	CHECK(runtime_count("realized") > before);
	CHECK(!objc_getClass("Pair"));
	add_method(metaclass(cls), @selector(value), return_1);
	CHECK_EQ([cls value], 1);
	objc_registerClassPair(cls);
	CHECK_EQ(objc_getClass("Pair"), cls);
	CHECK_EQ(objc_getMetaClass("Pair"), metaclass(cls));
	CHECK_EQ([cls value], 1);
}

TEST(name_is_copied)
{
	char name[] = "Copied";
	Class cls = objc_allocateClassPair([Root class], name, 0);

	name[0] = 'X';
	objc_registerClassPair(cls);
	CHECK_STR(class_getName(cls), "Copied");
	CHECK_EQ(objc_getClass("Copied"), cls);
}

TEST(allocation_fails_for_a_taken_name)
{
	Class cls = fresh_class([Root class]);
	long classes = runtime_count("classes");

	CHECK(!objc_allocateClassPair([Root class], "Unrealized", 0));
	CHECK(!objc_allocateClassPair(Nil, class_getName(cls), 0));
	CHECK_EQ(runtime_count("classes"), classes);
}

TEST(allocation_fails_below_an_unregistered_pair)
{
	Class cls = objc_allocateClassPair([Root class], "Unfinished", 0);

	CHECK(!objc_allocateClassPair(cls, "Premature", 0));
	objc_registerClassPair(cls);
	CHECK(objc_allocateClassPair(cls, "Premature", 0));
}

TEST(ivars_are_added_until_registration)
{
	Class cls = objc_allocateClassPair([Root class], "Stateful", 0);
	Class subclass;

	CHECK(class_addIvar(cls, "letter", 1, 0, "c"));
	CHECK(class_addIvar(cls, "extended", 16, 4, "D"));
	objc_registerClassPair(cls);
	CHECK(!class_addIvar(cls, "late", 8, 3, "q"));
	CHECK_EQ(ivar_getOffset(class_getInstanceVariable(cls, "extended")),
		 16);
	subclass = objc_allocateClassPair(cls, "MoreStateful", 0);
	CHECK(class_addIvar(subclass, "more", 8, 3, "q"));
	objc_registerClassPair(subclass);
	CHECK_EQ(ivar_getOffset(class_getInstanceVariable(subclass, "more")),
		 32);
	CHECK_EQ(class_getInstanceSize(subclass), 40);
}

TEST(disposal_frees_the_name_registered_or_not)
{
	long classes = runtime_count("classes");

	for (int registered = 0; registered < 2; registered++) {
		Class cls = objc_allocateClassPair([Root class], "Brief", 0);

		REQUIRE(cls);
		if (registered) {
			objc_registerClassPair(cls);
			CHECK_EQ(objc_getClass("Brief"), cls);
		}
		objc_disposeClassPair(cls);
		CHECK(!objc_getClass("Brief"));
		CHECK_EQ(runtime_count("classes"), classes);
	}
	CHECK(objc_allocateClassPair([Root class], "Brief", 0));
}

TEST(disposing_a_namesake_leaves_the_name)
{
	Class first = objc_allocateClassPair([Root class], "Namesake", 0);
	Class second = objc_allocateClassPair([Root class], "Namesake", 0);

	REQUIRE(first && second);
	objc_registerClassPair(first);
	objc_disposeClassPair(second);
	CHECK_EQ(objc_getClass("Namesake"), first);
}

static long log_initialize(id self, SEL sel)
{
	event("initialize");
	return 0;
}

static struct pair_storage {
	void *cls[OBJC_MAX_CLASS_SIZE / sizeof(void *)];
	void *meta[OBJC_MAX_CLASS_SIZE / sizeof(void *)];
} storage;

TEST(pair_lives_in_the_caller_s_memory)
{
	Class cls = objc_initializeClassPair([Root class], "Placed",
					     (Class)storage.cls,
					     (Class)storage.meta);

	REQUIRE(cls == (Class)storage.cls);
	CHECK_EQ(metaclass(cls), storage.meta);
	add_method(cls, @selector(value), return_2);
	objc_registerClassPair(cls);
	CHECK_EQ([[objc_getClass("Placed") new] value], 2);
}

static void message_placed_class_after_disposal(void)
{
	Class cls = objc_getClass("Placed"), heir = fresh_class([Root class]);
	id object = [cls new];

	add_method(heir, @selector(value), return_1);
	[heir class];
	objc_disposeClassPair(cls);
	/* Enough to take each table that the class has given up. */
	for (int i = 0; i < 4; i++)
		CHECK_EQ([[fresh_class(heir) new] value], 1);
	[object value];
}

TEST(disposed_class_does_not_see_the_next_owner_of_its_table)
{
	CHECK_FATAL(message_placed_class_after_disposal, "not a class");
}

/* malloc() tends to give each round's class the previous one's address. */
TEST(successor_inherits_nothing_from_a_disposed_class)
{
	survive_unknown_messages();
	for (int round = 0; round < 32; round++) {
		Class cls = objc_allocateClassPair(
			round % 4 < 2 ? [Root class] : Nil, "Reborn", 0);
		id object;

		if (round % 2)
			add_method(cls, @selector(value), return_1);
		add_method(metaclass(cls), @selector(initialize),
			   log_initialize);
		objc_registerClassPair(cls);
		object = instance(objc_getClass("Reborn"));
		CHECK_EQ(class_respondsToSelector(cls, @selector(value)),
			 round % 2);
		CHECK_EQ(!!class_getInstanceMethod(cls, @selector(value)),
			 round % 2);
		CHECK_EQ([object value], round % 2 ? 1 : FORWARDED);
		CHECK_EVENTS("initialize");
		object_dispose(object);
		objc_disposeClassPair(cls);
	}
}

static void message_disposed_class(void)
{
	/* In memory that outlives the class, so that the send may read it. */
	static struct pair_storage kept;
	Class cls = objc_initializeClassPair([Root class], "Stale",
					     (Class)kept.cls, (Class)kept.meta);
	id object;

	add_method(cls, @selector(value), return_1);
	objc_registerClassPair(cls);
	object = [cls new];
	CHECK_EQ([object value], 1);
	objc_disposeClassPair(cls);
	[object value];
}

TEST(stale_class_is_unknown)
{
	CHECK_FATAL(message_disposed_class, "value", "not a class");
}

static void dispose_compiled_class(void)
{
	objc_disposeClassPair([Compiled class]);
	CHECK_EQ(objc_getClass("Compiled"), object_getClass([Compiled new]));
}

TEST(compiled_class_is_kept)
{
	CHECK_WARNS(dispose_compiled_class, "Compiled");
}

static Class make_kept(void)
{
	Class cls = objc_allocateClassPair([Root class], "Kept", 0);

	add_method(cls, @selector(value), return_1);
	objc_registerClassPair(cls);
	return cls;
}

static void dispose_metaclass(void)
{
	objc_disposeClassPair(metaclass(make_kept()));
	CHECK_EQ([[objc_getClass("Kept") new] value], 1);
}

TEST(metaclass_is_kept)
{
	CHECK_WARNS(dispose_metaclass, "Kept");
}

static void dispose_superclass(void)
{
	Class cls = make_kept();
	Class subclass = fresh_class(cls);

	objc_disposeClassPair(cls);
	CHECK_EQ(objc_getClass("Kept"), cls);
	CHECK_EQ([[subclass new] value], 1);
	objc_disposeClassPair(subclass);
	objc_disposeClassPair(cls);
	CHECK(!objc_getClass("Kept"));
}

TEST(class_with_a_subclass_is_kept)
{
	CHECK_WARNS(dispose_superclass, "Kept");
}

TEST(duplicate_starts_alike_and_changes_alone)
{
	Class original = fresh_class([Compiled class]);
	Class copy;

	add_method(original, @selector(value), return_3);
	/* The copy must get this IMP, and not the one in the method's record. */
	class_replaceMethod(original, @selector(value), (IMP)return_1,
			    LONG_METHOD);
	copy = objc_duplicateClass(original, "Duplicate", 0);
	REQUIRE(copy);
	CHECK_EQ(objc_getClass("Duplicate"), copy);
	CHECK_EQ(class_getSuperclass(copy), [Compiled class]);
	CHECK_EQ([instance(copy) value], 1);
	class_replaceMethod(copy, @selector(value), (IMP)return_2, LONG_METHOD);
	CHECK_EQ([instance(copy) value], 2);
	CHECK_EQ([instance(original) value], 1);
	CHECK(!class_respondsToSelector(copy, @selector(other)));
	add_method([Compiled class], @selector(other), return_3);
	CHECK_EQ([instance(copy) other], 3);
}

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

TEST(moved_duplicate_leaves_the_shared_metaclass_in_place)
{
	Class original = fresh_class([Compiled class]);
	Class copy = objc_duplicateClass(original, "Moved", 0);

	CHECK_EQ(class_setSuperclass(copy, [Root class]), [Compiled class]);
	CHECK_EQ(class_getSuperclass(copy), [Root class]);
	CHECK_EQ(class_getSuperclass(metaclass(original)),
		 metaclass([Compiled class]));
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
