// SPDX-License-Identifier: MIT
/* The root class's methods, the Protocol class and fast enumeration. */
#include <objc/Protocol.h>

#include "probe.h"

struct wide {
	long words[4];
};

@protocol Shape
@end

@protocol Work
- (double)scale:(double)value by:(int)factor;
- (struct wide)fill:(long)value;
- (id)pick:(id)first or:(id)second;
@end

@interface Square : Probe <Shape>
@end

@implementation Square
+ (instancetype)allocWithZone:(struct _NSZone *)zone
{
	event("zone");
	return [super allocWithZone:zone];
}
@end

@interface Tile : Square
@end

@implementation Tile
@end

@interface Disguised : NSObject
@end

@implementation Disguised
- (Class)class
{
	return [Tile class];
}
@end

@interface Worker : NSObject <Work>
@end

@implementation Worker
- (double)scale:(double)value by:(int)factor
{
	return value * factor;
}

- (struct wide)fill:(long)value
{
	return (struct wide){ { value, 0, 0, value + 3 } };
}

- (id)pick:(id)first or:(id)second
{
	return first ?: second;
}
@end

@interface Relay : NSObject {
      @public
	id target;
}
@end

@implementation Relay
- (id)forwardingTargetForSelector:(SEL)sel
{
	return target;
}

+ (id)forwardingTargetForSelector:(SEL)sel
{
	return [[Worker new] autorelease];
}
@end

TEST(root_class_is_one_word)
{
	CHECK_EQ(class_getInstanceSize([NSObject class]), 8);
	CHECK_EQ([NSObject superclass], Nil);
	CHECK([NSObject conformsToProtocol:@protocol(NSObject)]);
}

TEST(every_way_to_allocate_reaches_allocWithZone)
{
	[[Tile new] release];
	[[[Tile alloc] init] release];
	[[[Tile allocWithZone:NULL] init] release];
	[objc_opt_new([Tile class]) release];
	CHECK_EVENTS("zone zone zone zone");
	CHECK_EQ(objc_alloc_init(Nil), nil);
	CHECK_EQ(live_probes, 0);
}

TEST(instances_know_their_kind)
{
	Tile *tile = [Tile new];

	CHECK_EVENTS("zone");
	CHECK_EQ([tile superclass], [Square class]);
	CHECK([tile isKindOfClass:[Probe class]]);
	CHECK(![tile isKindOfClass:[Worker class]]);
	CHECK(![tile isKindOfClass:Nil]);
	CHECK([tile isMemberOfClass:[Tile class]]);
	CHECK(![tile isMemberOfClass:[Square class]]);
	CHECK([tile conformsToProtocol:@protocol(Shape)]);
	CHECK(![tile conformsToProtocol:@protocol(Work)]);
	CHECK([tile respondsToSelector:@selector(init)]);
	CHECK(![tile respondsToSelector:@selector(alloc)]);
	CHECK([tile isEqual:[tile self]] && ![tile isEqual:nil]);
	CHECK_EQ([tile hash], tile);
	CHECK(![tile isProxy]);
	[tile release];
}

TEST(classes_answer_as_objects_of_their_metaclass)
{
	id tile = [Tile class];

	CHECK(![tile isKindOfClass:[Tile class]]);
	CHECK([tile isKindOfClass:[NSObject class]]);
	CHECK([tile isMemberOfClass:object_getClass(tile)]);
	CHECK([tile isSubclassOfClass:[Square class]]);
	CHECK(![Square isSubclassOfClass:tile]);
	CHECK([tile respondsToSelector:@selector(alloc)]);
	CHECK(![tile instancesRespondToSelector:@selector(alloc)]);
	CHECK_EQ([tile copy], tile);
	[tile release];
	[tile release];
	CHECK_EQ([tile retainCount], NSUIntegerMax);
}

TEST(an_overridden_class_method_is_believed)
{
	id obj = [Disguised new];

	CHECK_EQ(objc_opt_class(obj), [Tile class]);
	CHECK(objc_opt_isKindOfClass(obj, [Square class]));
	CHECK(objc_opt_respondsToSelector(obj, @selector(copyWithZone:)));
	CHECK_EQ(objc_opt_self(obj), obj);
	[obj release];
}

TEST(selectors_can_be_performed)
{
	id worker = [Worker new];
	SEL pick = @selector(pick:or:);

	CHECK_EQ([worker performSelector:@selector(self)], worker);
	CHECK_EQ([worker performSelector:pick withObject:nil withObject:worker],
		 worker);
	CHECK_EQ([worker methodForSelector:pick],
		 method_getImplementation(
			 class_getInstanceMethod([Worker class], pick)));
	CHECK_EQ([Worker instanceMethodForSelector:pick],
		 [worker methodForSelector:pick]);
	[worker release];
}

TEST(forwarding_targets_get_every_kind_of_message)
{
	Relay *inner = [Relay new];
	Relay *outer = [Relay new];

	inner->target = [Worker new];
	outer->target = inner;
	CHECK([(id<Work>)outer scale:1.5 by:4] == 6);
	CHECK_EQ([(id<Work>)outer fill:7].words[3], 10);
	@autoreleasepool {
		CHECK([(id<Work>)[Relay class] scale:2 by:4] == 8);
	}
}

static void relay_to_itself(void)
{
	Relay *relay = [Relay new];

	relay->target = relay;
	[(id<Work>)relay scale:1 by:1];
}

static void copy_the_uncopyable(void)
{
	[[Worker new] copy];
}

static void perform_nothing(void)
{
	[[Worker new] performSelector:NULL];
}

@interface NSInvocation : NSObject
@end

@implementation NSInvocation
- (SEL)selector
{
	return @selector(fill:);
}
@end

static void forward_an_invocation(void)
{
	[[Relay new] forwardInvocation:[NSInvocation new]];
}

static void ask_for_a_signature(void)
{
	[[Relay new] methodSignatureForSelector:@selector(init)];
}

TEST(invocations_are_left_to_a_foundation_library)
{
	CHECK_FATAL(forward_an_invocation, "-[Relay fill:]");
	CHECK_FATAL(ask_for_a_signature, "Relay", "Foundation");
}

TEST(unrecognized_selectors_are_fatal)
{
	CHECK_FATAL(relay_to_itself, "Relay", "scale:by:");
	CHECK_FATAL(copy_the_uncopyable, "Worker", "copyWithZone:", " main (");
	CHECK_FATAL(perform_nothing, "-[Worker <null selector>]");
}

TEST(protocols_are_immortal_objects)
{
	Protocol *shape = @protocol(Shape);

	CHECK_EQ([shape class], objc_getClass("Protocol"));
	[shape release];
	[shape release];
	CHECK_EQ([shape retain], shape);
	CHECK([shape isEqual:objc_getProtocol("Shape")]);
	CHECK(![shape isEqual:@protocol(Work)] && ![shape isEqual:nil]);
	CHECK([shape hash] != [@protocol(Work) hash]);
}

struct enumeration {
	unsigned long state;
	id *items;
	unsigned long *mutations;
	unsigned long extra[5];
};

/* Yields itself three times, one batch each. */
@interface Triple : NSObject {
      @public
	unsigned long mutations;
}
@end

@implementation Triple
- (NSUInteger)countByEnumeratingWithState:(struct enumeration *)state
				  objects:(id *)buffer
				    count:(NSUInteger)room
{
	buffer[0] = self;
	state->items = buffer;
	state->mutations = &mutations;
	return state->state++ < 3;
}
@end

static void mutate_in_loop(void)
{
	for (Triple *item in [Triple new])
		item->mutations++;
}

static void note_mutation(id collection)
{
	event("%s", object_getClassName(collection));
}

TEST(fast_enumeration_notices_mutation)
{
	int count = 0;

	for (Triple *item in [Triple new])
		count += !item->mutations;
	CHECK_EQ(count, 3);
	CHECK_FATAL(mutate_in_loop, "Triple", "mutated");
	objc_setEnumerationMutationHandler(note_mutation);
	mutate_in_loop();
	CHECK_EVENTS("Triple Triple");
}

static void message_a_literal(void)
{
	[(id) @"text" scale:1 by:1];
}

TEST(literals_link_without_a_string_class)
{
	id text = (id) @"text";

	[text release];
	CHECK_EQ([text copy], text);
	CHECK_FATAL(message_a_literal, "StringClassNotSupplied");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
