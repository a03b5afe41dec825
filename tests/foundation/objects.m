// SPDX-License-Identifier: MIT
/* Literals, ownership and blocks, where they pass through Foundation. */
#include <malloc.h>

#include "foundation.h"

@interface NSString (Shout)
@property (readonly) NSString *shout;
@end

@implementation NSString (Shout)
- (NSString *)shout
{
	return self.uppercaseString;
}
@end

TEST(literals)
{
	NSMutableDictionary *map = [@{@"a": @1} mutableCopy];

	CHECK_TEXT(joined(@[@1, @2.5, @YES, @(6 * 7), @("c")]), "1,2.5,1,42,c");
	CHECK_EQ(@"h\u00e9llo".length, 5);
	CHECK([@[] isKindOfClass:NSArray.class] && !@[].count && !@{}.count);
	map[@"b"] = @"hey".shout;
	CHECK_TEXT(map[@"b"], "HEY");
	CHECK_STR(object_getClassName(@"x"), "NSConstantString");
}

TEST(there_is_one_root_class)
{
	Class root = objc_getClass("NSObject");

	CHECK(NSObject.class == root && NSArray.superclass == root);
	CHECK([(id) @protocol(NSCopying) isKindOfClass:root]);
	CHECK([[^{
	} description] hasPrefix:@"<__NSGlobalBlock__: "]);
	CHECK([NSMutableArray conformsToProtocol:@protocol(NSCopying)]);
}

TEST(mutation_during_enumeration_raises)
{
	NSMutableArray *list = [@[@1, @2] mutableCopy];

	CHECK_TEXT(raised_by(^{
			   for (id each in list)
				   [list addObject:each];
		   }),
		   "NSGenericException");
}

TEST(collections_release_and_weak_references_clear)
{
	__weak id array, proxy;

	@autoreleasepool {
		NS_VALID_UNTIL_END_OF_SCOPE NSArray *owner = @[
			[NSMutableArray arrayWithObject:[Node named:@"a"]],
			[NSProxy alloc]
		];

		array = owner[0];
		proxy = owner[1];
		CHECK(array && proxy);
		CHECK_EVENTS("");
	}
	CHECK(!array && !proxy);
	CHECK_EVENTS("a");
}

TEST(weak_collections)
{
	NSMapTable *values = [NSMapTable strongToWeakObjectsMapTable];
	NSMapTable *keys = [NSMapTable weakToStrongObjectsMapTable];
	NSPointerArray *list = [NSPointerArray weakObjectsPointerArray];
	NSHashTable *set = [NSHashTable weakObjectsHashTable];
	NSMutableArray *kept = [NSMutableArray new];

	/* Enough for each to grow, which moves its weak variables. */
	@autoreleasepool {
		NS_VALID_UNTIL_END_OF_SCOPE NSMutableArray *all =
			[NSMutableArray new];

		for (int i = 0; i < 100; i++) {
			Node *node = [Node new];

			[i % 10 ? all : kept addObject:node];
			[values setObject:node forKey:@(i)];
			[keys setObject:@(i) forKey:node];
			[list addPointer:(__bridge void *)node];
			[set addObject:node];
		}
		CHECK_EQ(set.allObjects.count, 100);
	}
	CHECK_EQ(set.allObjects.count, 10);
	CHECK_EQ(keys.keyEnumerator.allObjects.count, 10);
	CHECK([values objectForKey:@10] == kept[1] &&
	      ![values objectForKey:@11]);
	CHECK([list pointerAtIndex:20] && ![list pointerAtIndex:21]);
}

static void add_and_remove(NSPointerArray *list, Node *node)
{
	@autoreleasepool {
		[list insertPointer:(__bridge void *)node atIndex:0];
		[list insertPointer:(__bridge void *)list atIndex:0];
		[list insertPointer:NULL atIndex:2];
		[list removePointerAtIndex:0];
		[list compact];
		CHECK(list.count == 2 &&
		      [list pointerAtIndex:0] == (__bridge void *)node);
		[list removePointerAtIndex:0];
	}
}

TEST(pointer_arrays_keep_order_and_leak_nothing)
{
	Node *node = [Node new];

	node.name = @"member";
	for (NSPointerArray *list in @[
		     [NSPointerArray weakObjectsPointerArray],
		     [NSPointerArray strongObjectsPointerArray]
	     ]) {
		size_t before;

		[list addPointer:(__bridge void *)@"last"];
		add_and_remove(list, node);
		before = mallinfo2().uordblks;
		for (int i = 0; i < 1000; i++)
			add_and_remove(list, node);
		CHECK(mallinfo2().uordblks < before + 4000);
		CHECK_TEXT(joined(list.allObjects), "last");
		CHECK_TEXT(raised_by(^{
				   [list removePointerAtIndex:1];
			   }),
			   "NSRangeException");
	}
	node = nil;
	CHECK_EVENTS("member");
}

/* The header does not tell ARC that the caller owns the result. */
static id copy_of(id obj)
{
	return CFBridgingRelease((__bridge void *)NSCopyObject(obj, 0, NULL));
}

TEST(a_copied_object_has_its_own_references)
{
	NS_VALID_UNTIL_END_OF_SCOPE Node *copy;

	@autoreleasepool {
		Node *node = [Node new];

		node.child = [Node named:@"child"];
		copy = copy_of(node);
	}
	CHECK(copy);
	CHECK_EVENTS("");
	copy = nil;
	CHECK_EVENTS("child");
	CHECK_TEXT(copy_of(@1234), "1234");
}

TEST(associations_go_with_their_owner)
{
	static char key;

	@autoreleasepool {
		NSMutableData *owner = [NSMutableData data];

		objc_setAssociatedObject(owner, &key, [Node named:@"s"],
					 OBJC_ASSOCIATION_RETAIN);
		CHECK_TEXT([objc_getAssociatedObject(owner, &key) name], "s");
	}
	CHECK_EVENTS("s");
}

/* Base sends the block -retain, and not -copy. */
__attribute__((noinline)) static NSPredicate *above(int limit)
{
	return [NSPredicate predicateWithBlock:^BOOL(id each, NSDictionary *_) {
		return [each intValue] > limit;
	}];
}

TEST(foundation_keeps_a_block_from_the_stack)
{
	NSArray *predicates = @[above(1), above(2)];

	CHECK_TEXT(joined([@[@1, @2, @3]
			   filteredArrayUsingPredicate:predicates[0]]),
		   "2,3");
}

TEST(blocks_release_what_they_capture)
{
	@autoreleasepool {
		Node *node = [Node named:@"b"];
		NSArray *sorted = [@[@2, @3, @1]
			sortedArrayUsingComparator:^(NSNumber *a, NSNumber *b) {
				return node ? [b compare:a] : NSOrderedSame;
			}];
		NSArray *blocks = @[^{
			return node.name;
		}];

		CHECK_TEXT(joined(sorted), "3,2,1");
		CHECK_TEXT(((NSString * (^)(void)) blocks[0])(), "b");
	}
	CHECK_EVENTS("b");
}

static void use_in_child(void)
{
	CHECK_TEXT(
		[NSJSONSerialization
			JSONObjectWithData:
				[@"[7]" dataUsingEncoding:NSUTF8StringEncoding]
				   options:0
				     error:NULL][0],
		"7");
}

TEST(a_child_uses_classes_that_its_parent_has_not)
{
	CHECK_QUIET(use_in_child);
	use_in_child();
}
