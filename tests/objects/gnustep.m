// SPDX-License-Identifier: MIT
/* What the runtime does for GNUstep Base, with base.m in its place. */
#include <dlfcn.h>

#include <Block.h>
#include <objc/NSObject.h>
#include <objc/capabilities.h>

#include "check.h"

struct large {
	long words[5];
};

@interface NSObject (Base)
- (const char *)framework;
- (int)extra;
- (int)length;
- (long)add:(long)a to:(double)b;
- (struct large)large;
@end

@interface Item : NSObject {
	struct {
		int number;
		Item *next;
	} link;
}
@property int size;
@end

@implementation Item

- (void)dealloc
{
	event("freed");
	[super dealloc];
}

- (void)setAmbiguous:(int)value
{
}

+ (void)setAmbiguous:(double)value
{
}

@end

static void announce(Class cls, Category category)
{
	event("%s", class_getName(cls));
}

TEST(a_private_root_class_extends_the_runtimes)
{
	id earlier = [NSObject new];

	_objc_load_callback = announce;
	REQUIRE(dlopen("libbase.so", RTLD_NOW));
	_objc_load_callback = NULL;
	CHECK_EVENTS("NSConstantString initialize");
	CHECK_STR([earlier framework], "Base");
	CHECK_EQ([earlier extra], 7);
	CHECK([objc_getClass("NSConstantString") superclass] ==
	      [NSObject class]);
	CHECK_STR([objc_getClass("NSConstantString") framework], "Base");

	/* Counting stays the runtime's. */
	CHECK_EQ([objc_retain(earlier) retainCount], 2);
	objc_enumerationMutation(earlier);
	CHECK_EVENTS("mutated");
}

TEST(earlier_literals_become_strings)
{
	CHECK_EQ([(id) @"abc" length], 3);
}

TEST(only_the_message_copies_a_block)
{
	int captured = 5;
	int (^block)(void) = ^{
		return captured;
	};
	int (^kept)(void) = [(id)block performSelector:@selector(retain)];

	CHECK((id)kept != (id)block && kept() == 5);
	CHECK(objc_retain(block) == (id)block);
	Block_release(kept);
}

TEST(base_gets_what_has_no_method)
{
	Item *item = [Item new];
	struct large (*found)(id, SEL) =
		(void *)objc_msg_lookup(item, @selector(large));

	CHECK_EQ([item add:40 to:2], 42);
	CHECK_EVENTS("add:to:");
	CHECK_EQ([item large].words[4], 5);
	CHECK_EQ(found(item, @selector(large)).words[4], 5);
}

TEST(types_are_found_where_methods_agree)
{
	const char *types = NULL;

	CHECK_EQ(sel_copyTypes_np(sel_getName(@selector(size)), &types, 1), 1);
	CHECK_STR(types, "i16@0:8");
	CHECK_STR(sel_getType_np(@selector(size)), "i16@0:8");
	CHECK_EQ(sel_copyTypes_np(sel_getName(@selector(setAmbiguous:)), NULL,
				  0),
		 0);
	CHECK(!sel_getType_np(@selector(size)));
}

TEST(the_types_of_an_ivar_lose_their_names)
{
	Ivar ivar = class_getInstanceVariable([Item class], "link");

	CHECK_STR(_objc_ivar_types_without_names(ivar), "{?=i@}");
}

static void observed_set_size(id self, SEL sel, int size)
{
	struct objc_super to = { self, [Item class] };

	event("size=%d", size);
	((void (*)(id, SEL, int))objc_msg_lookup_super(&to, sel))(self, sel,
								  size);
}

TEST(one_object_gets_a_method_and_keeps_its_class)
{
	Item *item = [Item new], *other = [Item new];
	uint64_t generation = objc_method_cache_version;

	CHECK(object_addMethod_np(item, @selector(setSize:),
				  (IMP)observed_set_size, "v20@0:8i16"));
	CHECK(objc_method_cache_version != generation);
	item.size = 3;
	other.size = 4;
	CHECK_EVENTS("size=3");
	CHECK(item.size == 3 && [item class] == [Item class]);
	CHECK_STR(object_getClassName(item), "NSKVONotifying_Item");
	[item release];
	CHECK_EVENTS("freed");
}

static int answer(void)
{
	return 42;
}

TEST(a_class_object_gets_a_method)
{
	object_replaceMethod_np([Item class], @selector(extra), (IMP)answer,
				"i16@0:8");
	CHECK_EQ([(id)[Item class] extra], 42);
	CHECK_EQ([(id)[NSObject class] extra], 7);
	CHECK([[Item new] class] == [Item class]);
}

TEST(a_mark_can_be_drained_to_again)
{
	void *mark = _objc_pool_mark();
	unsigned long before = objc_arc_autorelease_count_np();

	for (int i = 0; i < 2; i++) {
		Item *item = _objc_add_to_pool([Item new]);

		objc_autoreleasePoolPush();
		_objc_add_to_pool([item retain]);
		CHECK_EQ(objc_arc_autorelease_count_for_object_np(item), 2);
		CHECK_EQ(objc_arc_autorelease_count_np(), before + 2);
		_objc_pool_drain_to(mark);
		CHECK_EVENTS("freed");
	}
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
