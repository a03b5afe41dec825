// SPDX-License-Identifier: MIT
/* Forwarding, invocations, and key-value coding and observing. */
#include <Block_private.h>

#include "foundation.h"

@interface Relay : NSProxy
@property (strong) id target;
@end

@implementation Relay

- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	return [_target methodSignatureForSelector:sel];
}

- (void)forwardInvocation:(NSInvocation *)invocation
{
	event("%s", sel_getName(invocation.selector));
	[invocation invokeWithTarget:_target];
}

@end

@interface Deputy : NSObject
@property (strong) id target;
@end

@implementation Deputy

- (id)forwardingTargetForSelector:(SEL)sel
{
	return _target;
}

- (void)doesNotRecognizeSelector:(SEL)sel
{
	[NSException raise:@"Refused" format:@"no"];
}

@end

static id relay_to(id target)
{
	Relay *relay = [Relay alloc];

	relay.target = target;
	return relay;
}

TEST(proxies_get_invocations)
{
	Node *proxy = relay_to([Node new]);

	proxy.weight = 2.5;
	proxy.frame = NSMakeRect(1, 2, 3, 4);
	CHECK(proxy.weight == 2.5 && proxy.frame.size.height == 4);
	CHECK_EVENTS("setWeight: setFrame: weight frame");
}

TEST(an_invocation_is_forwarded_again)
{
	Deputy *deputy = [Deputy new];
	Node *node = [Node new];

	node.frame = NSMakeRect(1, 2, 3, 4);
	CHECK(((Node *)relay_to(relay_to(node))).frame.size.width == 3);
	CHECK_EVENTS("frame frame");
	deputy.target = @"text";
	CHECK_TEXT([deputy performSelector:@selector(uppercaseString)], "TEXT");
}

TEST(an_invocation_calls_a_block)
{
	double (^block)(NSRect, int) = ^(NSRect rect, int times) {
		return rect.size.height * times;
	};
	const char *types = _Block_signature((__bridge void *)block);
	id signature = [NSMethodSignature signatureWithObjCTypes:types];
	id invocation = [NSInvocation invocationWithMethodSignature:signature];
	NSRect rect = NSMakeRect(1, 2, 3, 4);
	double result;
	int times = 5;

	[invocation setArgument:&rect atIndex:1];
	[invocation setArgument:&times atIndex:2];
	[invocation invokeWithTarget:block];
	[invocation getReturnValue:&result];
	CHECK(result == 20);
}

/* As code for GNUstep may, it has no -methodSignatureForSelector:. */
@interface Unsigned : NSObject
@end

@implementation Unsigned
- (void)forwardInvocation:(NSInvocation *)invocation
{
	[invocation invokeWithTarget:[Node new]];
	event("%s", invocation.methodSignature.methodReturnType);
}
@end

TEST(the_types_of_a_selector_stand_in_for_a_signature)
{
	CHECK(((Node *)[Unsigned new]).weight == 0);
	CHECK_EVENTS("d");
}

TEST(an_unknown_message_raises)
{
	CHECK_TEXT(raised_by(^{
			   [(id)[Node new] count];
		   }),
		   "NSInvalidArgumentException");
	CHECK_TEXT(raised_by(^{
			   [(id)[Deputy new] count];
		   }),
		   "Refused");
}

TEST(coding_follows_paths_and_boxes)
{
	Node *node = [Node new];

	node.child = [Node new];
	[node setValue:@2.5 forKeyPath:@"child.weight"];
	CHECK(node.child.weight == 2.5);
	CHECK_TEXT([(@[node, node]) valueForKeyPath:@"@sum.child.weight"], "5");
	CHECK_TEXT(raised_by(^{
			   [node valueForKey:@"nothing"];
		   }),
		   "NSUnknownKeyException");
}

TEST(coding_sees_a_swizzle)
{
	Method getter = class_getInstanceMethod(Node.class, @selector(weight));
	Node *node = [Node new];
	IMP original;

	CHECK_TEXT([node valueForKey:@"weight"], "0");
	original =
		method_setImplementation(getter, imp_implementationWithBlock(^{
						 return 7.0;
					 }));
	CHECK_TEXT([node valueForKey:@"weight"], "7");
	method_setImplementation(getter, original);
	CHECK_TEXT([node valueForKey:@"weight"], "0");
}

@interface Observer : NSObject
@end

@implementation Observer

- (void)observeValueForKeyPath:(NSString *)path
		      ofObject:(id)object
			change:(NSDictionary *)change
		       context:(void *)context
{
	event("%s=%s", path.UTF8String,
	      [change[NSKeyValueChangeNewKey] description].UTF8String);
}

- (void)watch:(NSString *)path of:(id)object during:(void (^)(void))body
{
	[object addObserver:self
		 forKeyPath:path
		    options:NSKeyValueObservingOptionNew
		    context:NULL];
	body();
	[object removeObserver:self forKeyPath:path];
}

@end

TEST(observing_concerns_one_object_and_one_key)
{
	Node *node = [Node new], *other = [Node new];
	Observer *observer = [Observer new];

	node.child = [Node new];
	[observer watch:@"weight"
		     of:other
		 during:^{
		 }];
	[observer watch:@"child.weight"
		     of:node
		 during:^{
			 node.child.weight = 1;
			 node.weight = 2;
			 other.weight = 3;
			 node.child = other;
		 }];
	other.weight = 4;
	CHECK_EVENTS("child.weight=1 child.weight=3");
}

TEST(an_observed_object_keeps_its_class_and_is_freed)
{
	long classes = 0;

	for (int i = 0; i < 3; i++) {
		@autoreleasepool {
			Node *node = [Node named:@"n"];

			[[Observer new] watch:@"name"
					   of:node
				       during:^{
					       CHECK(node.class == Node.class);
					       CHECK(node.superclass ==
						     NSObject.class);
				       }];
		}
		CHECK_EVENTS("n");
		classes = classes ?: runtime_count("classes");
	}
	CHECK_EQ(runtime_count("classes"), classes);
}
