// SPDX-License-Identifier: MIT
/* Tagged pointers. This is also linked with each release, whose sends know of none. */
#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/objc-sync.h>
#include <objc/runtime.h>

#include "check.h"

extern Class _objc_tagged_classes[8] __attribute__((weak));

struct wide {
	long words[4];
};

@interface Value : NSObject
- (long)value;
@end

@implementation Value

- (long)value
{
	return (long)((uintptr_t)self << 1) >> 4;
}

- (long double)half
{
	return [self value] / 2.0L;
}

- (struct wide)spread
{
	return (struct wide){ { 0, 0, 0, [self value] } };
}

@end

@interface Negated : Value
@end

@implementation Negated

- (long)value
{
	return -[super value];
}

- (id)forwardingTargetForSelector:(SEL)sel
{
	return [NSObject class];
}

@end

static id tagged(int tag, long value)
{
	_objc_tagged_classes[2] = objc_getClass("Value");
	_objc_tagged_classes[7] = objc_getClass("Negated");
	return (id)(1UL << 63 | (uintptr_t)value << 3 | tag);
}

TEST(every_kind_of_send_misses_and_then_hits)
{
	for (long i = -2; i < 3; i++) {
		CHECK_EQ([tagged(2, i) value], i);
		CHECK_EQ([tagged(7, i) value], -i);
		CHECK([tagged(2, i) half] == i / 2.0L);
		CHECK_EQ([tagged(7, i) spread].words[3], -i);
		CHECK(((BOOL(*)(id, SEL, Class))objc_msgSend)(
			tagged(7, i), @selector(isSubclassOfClass:),
			[NSObject class]));
	}
}

TEST(the_runtime_knows_its_class_and_touches_no_memory)
{
	id obj = tagged(7, 5);

	CHECK_STR(object_getClassName(obj), "Negated");
	CHECK([obj isKindOfClass:[Value class]] && !object_isClass(obj));
	CHECK_EQ(object_setClass(obj, [NSObject class]), [Negated class]);
	CHECK_EQ(object_getIvar(obj, class_getInstanceVariable([Value class],
							       "isa")),
		 [Negated class]);
	CHECK_EQ(object_copy(obj, 0), obj);
	CHECK_EQ(object_getIndexedIvars(obj), NULL);
	object_dispose(objc_destructInstance(obj));
	CHECK_EQ([obj value], -5);
}

TEST(it_is_never_freed)
{
	id obj = tagged(2, 9), weak;

	objc_initWeak(&weak, obj);
	@autoreleasepool {
		objc_release(objc_autorelease(objc_retain(obj)));
		[[obj autorelease] release];
		_objc_rootRelease(obj);
	}
	CHECK_EQ(objc_loadWeakRetained(&weak), obj);
	objc_destroyWeak(&weak);
}

/* The two differ only in the byte that arm64 ignores in an address. */
TEST(each_value_has_its_own_associations_and_can_be_locked)
{
	id obj = tagged(2, 1), other = tagged(2, 1 | 1L << 56);

	objc_setAssociatedObject(obj, "", other,
				 OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	CHECK_EQ(objc_getAssociatedObject(obj, ""), other);
	CHECK_EQ(objc_getAssociatedObject(other, ""), nil);
	objc_removeAssociatedObjects(obj);
	CHECK_EQ(objc_getAssociatedObject(obj, ""), nil);

	CHECK_EQ(objc_sync_enter(obj), 0);
	CHECK(objc_sync_exit(other));
	CHECK_EQ(objc_sync_exit(obj), 0);
}

static void *lock_many_others(void *unused)
{
	for (long i = 1; i < 10000; i++) {
		@synchronized(tagged(2, i)) {
			continue;
		}
	}
	return NULL;
}

TEST(no_two_values_share_a_lock)
{
	pthread_t thread;

	alarm(CHECK_CHILD_SECONDS);
	@synchronized(tagged(2, 0)) {
		REQUIRE(!pthread_create(&thread, NULL, lock_many_others, NULL));
		CHECK(!pthread_join(thread, NULL));
	}
	alarm(0);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
