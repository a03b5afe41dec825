// SPDX-License-Identifier: MIT
/* Associated objects. */
#include "apple/abi/abi.h"
#include "probe.h"

static char key, other_key;

/* Associates another object with its owner while that is being destroyed. */
@interface Clinger : Probe {
      @public
	id owner;
}
@end

static void give(id obj, const void *where, id value,
		 objc_AssociationPolicy policy)
{
	objc_setAssociatedObject(obj, where, value, policy);
	[value release];
}

@implementation Clinger
- (void)dealloc
{
	give(owner, &other_key, new_probe("extra"), OBJC_ASSOCIATION_RETAIN);
	[super dealloc];
}
@end

TEST(policies_decide_ownership)
{
	id obj = new_probe("owner");

	give(obj, &key, new_probe("a"), OBJC_ASSOCIATION_ASSIGN);
	CHECK_EVENTS("~a");
	give(obj, &key, new_probe("b"), OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	CHECK_EVENTS("");
	give(obj, &key, new_probe("c"), OBJC_ASSOCIATION_COPY_NONATOMIC);
	CHECK_EVENTS("~b ~c");
	give(obj, &key, nil, OBJC_ASSOCIATION_COPY);
	CHECK_EVENTS("~copy");
	give(obj, NULL, new_probe("d"), OBJC_ASSOCIATION_RETAIN);
	CHECK_EQ(objc_getAssociatedObject(obj, &key), nil);
	[obj release];
	CHECK_EVENTS("~owner ~d");
}

TEST(an_atomic_value_outlives_its_removal_until_the_pool_drains)
{
	id obj = [NSObject new];
	id value = new_probe("a");

	give(obj, &key, value, OBJC_ASSOCIATION_RETAIN);
	@autoreleasepool {
		CHECK_EQ(objc_getAssociatedObject(obj, &key), value);
		objc_removeAssociatedObjects(obj);
		CHECK_EQ(objc_getAssociatedObject(obj, &key), nil);
		CHECK_EVENTS("");
	}
	CHECK_EVENTS("~a");
	[obj release];
}

TEST(an_assigned_value_need_not_be_an_object)
{
	id obj = [NSObject class];

	for (long i = 1; i < 1000; i++)
		objc_setAssociatedObject(obj, (void *)i, (id)(i * 3),
					 OBJC_ASSOCIATION_ASSIGN);
	for (long i = 1; i < 1000; i++)
		CHECK_EQ(objc_getAssociatedObject(obj, (void *)i), i * 3);
	objc_removeAssociatedObjects(obj);
}

TEST(associations_made_during_destruction_are_released_too)
{
	Clinger *clinger = new_named([Clinger class], "clinger");

	clinger->owner = [NSObject new];
	give(clinger->owner, &key, clinger, OBJC_ASSOCIATION_RETAIN);
	[clinger->owner release];
	CHECK_EVENTS("~clinger ~extra");
}

TEST(a_disposed_class_lets_go_of_its_associations)
{
	Class cls = objc_allocateClassPair([NSObject class], "Brief", 0);
	id weak;

	objc_registerClassPair(cls);
	give(cls, &key, new_probe("a"), OBJC_ASSOCIATION_RETAIN);
	give(object_getClass(cls), &key, new_probe("a"),
	     OBJC_ASSOCIATION_RETAIN);
	objc_initWeak(&weak, cls);
	objc_disposeClassPair(cls);
	CHECK_EVENTS("~a ~a");
	CHECK_EQ(weak, nil);
}

/* clang has no way to write the flag, so this root class is laid out by hand. */
extern struct kobjc_table _objc_empty_cache;
static struct objc_class banned;

static struct objc_class banned_meta = {
	.isa = &banned_meta,
	.superclass = &banned,
	.table = &_objc_empty_cache,
	.ro = &(struct kobjc_class_ro){ .flags = KOBJC_RO_ROOT | KOBJC_RO_META,
					.instance_start = sizeof(banned),
					.instance_size = sizeof(banned),
					.name = "Banned" },
};

static struct objc_class banned = {
	.isa = &banned_meta,
	.table = &_objc_empty_cache,
	.ro = &(struct kobjc_class_ro){ .flags = KOBJC_RO_ROOT |
						 KOBJC_RO_FORBIDS_ASSOCIATIONS,
					.instance_size = sizeof(Class),
					.name = "Banned" },
};

__attribute__((used, section("objc_classlist"))) static void *listed = &banned;

static void associate_with_banned_subclass(void)
{
	Class child =
		objc_allocateClassPair(objc_getClass("Banned"), "Heir", 0);

	objc_registerClassPair(child);
	give(class_createInstance(child, 0), &key, [Probe new],
	     OBJC_ASSOCIATION_RETAIN);
}

TEST(rule_12_the_ban_on_associations_passes_to_subclasses)
{
	CHECK_FATAL(associate_with_banned_subclass, "Heir", "forbids");
}

static void associate_with_nil(void)
{
	give(nil, &key, [Probe new], OBJC_ASSOCIATION_RETAIN);
}

static void associate_by_no_policy(void)
{
	give([Probe new], &key, [Probe new], 0x77);
}

TEST(bad_associations_are_fatal)
{
	CHECK_FATAL(associate_with_nil, "with nil");
	CHECK_FATAL(associate_by_no_policy, "0x77", "policy");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
