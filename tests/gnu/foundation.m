// SPDX-License-Identifier: MIT
/*
 * The parts of GNUstep Base that lean on the runtime. With the argument "wait",
 * it then stays until its input ends.
 */

#import <Foundation/Foundation.h>

#include "transcript.h"

#define THREADS 3
#define show_object(object) show_text([[object description] UTF8String])

@interface NSObject (Origin)
- (NSString *)origin;
@end

@interface Person : NSObject <NSCoding> {
	NSString *name;
	int age;
}
@property (copy) NSString *name;
@property int age;
@end

@implementation Person

@synthesize name, age;

+ (void)load
{
	puts("+load Person");
}

- (NSRect)frameAt:(NSPoint)origin scale:(double)scale
{
	return NSMakeRect(origin.x, origin.y, age * scale, scale);
}

- (void)encodeWithCoder:(NSCoder *)coder
{
	[coder encodeObject:name];
	[coder encodeValueOfObjCType:@encode(int) at:&age];
}

- (id)initWithCoder:(NSCoder *)coder
{
	self.name = [coder decodeObject];
	[coder decodeValueOfObjCType:@encode(int) at:&age];
	return self;
}

- (NSString *)description
{
	return [NSString stringWithFormat:@"%@, %d", name, age];
}

- (void)observeValueForKeyPath:(NSString *)path
		      ofObject:(id)object
			change:(NSDictionary *)change
		       context:(void *)context
{
	show_object(path);
	show_object(change);
}

- (void)growOlder:(NSConditionLock *)finished
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];

	for (int i = 0; i < 200; i++) {
		@synchronized(self) {
			self.age += [[NSNumber numberWithInt:1] intValue];
		}
	}
	[pool release];
	[finished lock];
	[finished unlockWithCondition:[finished condition] + 1];
}

@end

@interface Agent : NSProxy {
      @public
	id client;
}
@end

@implementation Agent

- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	return [client methodSignatureForSelector:sel];
}

- (void)forwardInvocation:(NSInvocation *)invocation
{
	show_object(NSStringFromSelector([invocation selector]));
	[invocation invokeWithTarget:client];
}

@end

static void code_and_observe(Person *person)
{
	[person setValue:@"Ada" forKey:@"name"];
	[person addObserver:person
		 forKeyPath:@"age"
		    options:NSKeyValueObservingOptionOld |
			    NSKeyValueObservingOptionNew
		    context:NULL];
	show_text(object_getClassName(person));
	person.age = 35;
	[person setValue:[NSNumber numberWithInt:36] forKey:@"age"];
	[person removeObserver:person forKeyPath:@"age"];
	person.age = 37;
	show_text(object_getClassName(person));
	show_object([person valueForKeyPath:@"name.uppercaseString"]);
	show_object(
		[[NSArray arrayWithObject:person] valueForKeyPath:@"@sum.age"]);
}

static void invoke_and_forward(Person *person)
{
	SEL sel = @selector(frameAt:scale:);
	NSInvocation *invocation =
		[NSInvocation invocationWithMethodSignature:
				      [person methodSignatureForSelector:sel]];
	Agent *agent = [Agent alloc];
	NSPoint origin = { 1, 2 };
	double scale = 0.5;
	NSRect frame;

	[invocation setSelector:sel];
	[invocation setArgument:&origin atIndex:2];
	[invocation setArgument:&scale atIndex:3];
	[invocation invokeWithTarget:person];
	[invocation getReturnValue:&frame];
	show_object(NSStringFromRect(frame));

	agent->client = person;
	show([(Person *)agent age]);
	show_object(NSStringFromRect([(Person *)agent frameAt:origin scale:2]));
}

static void archive(Person *person)
{
	NSData *plain = [NSArchiver archivedDataWithRootObject:person];
	NSData *keyed = [NSKeyedArchiver archivedDataWithRootObject:person];

	show_object(plain);
	show_object([NSUnarchiver unarchiveObjectWithData:plain]);
	show_object([NSKeyedUnarchiver unarchiveObjectWithData:keyed]);
}

static void raise_exceptions(Person *person)
{
	for (int i = 0; i < 3; i++) {
		@try {
			if (i == 0)
				[[NSArray array] objectAtIndex:1];
			if (i == 1)
				[person valueForKey:@"absent"];
			[person origin];
		} @catch (NSException *exception) {
			show_object([exception name]);
		} @finally {
			puts("finally");
		}
	}
}

static void run_threads(Person *person)
{
	NSConditionLock *finished = [NSConditionLock new];

	for (int i = 0; i < THREADS; i++)
		[NSThread detachNewThreadSelector:@selector(growOlder:)
					 toTarget:person
				       withObject:finished];
	[finished lockWhenCondition:THREADS];
	[finished unlock];
	show_object(person);
}

static void load_bundle(Person *person, NSString *program)
{
	NSBundle *bundle = [NSBundle
		bundleWithPath:[[program stringByDeletingLastPathComponent]
				       stringByAppendingPathComponent:
					       @"Extra.bundle"]];

	show([bundle load]);
	show_object([bundle principalClass]);
	show([NSBundle bundleForClass:NSClassFromString(@"Extra")] == bundle);
	show_object([person origin]);
}

int main(int argc, char **argv)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	Person *person = [Person new];

	code_and_observe(person);
	invoke_and_forward(person);
	archive(person);
	raise_exceptions(person);
	run_threads(person);
	load_bundle(person, [NSString stringWithUTF8String:argv[0]]);
	[pool release];

	puts("done");
	fflush(stdout);
	while (argc > 1 && getchar() != EOF)
		continue;
}
