/* SPDX-License-Identifier: MIT */
/* What the tests of Foundation share. They are compiled with ARC. */
#ifndef KOBJC_TESTS_FOUNDATION_H
#define KOBJC_TESTS_FOUNDATION_H

#import <Foundation/Foundation.h>
#include <objc/runtime.h>

#include "check.h"

#define CHECK_TEXT(object, want) \
	CHECK_STR([object description].UTF8String, want)

static inline NSString *joined(NSArray *array)
{
	return [array componentsJoinedByString:@","];
}

/* The name of the exception that @body raises, or nil. */
static inline NSString *raised_by(void (^body)(void))
{
	@try {
		body();
	} @catch (NSException *exception) {
		return exception.name;
	}
	return nil;
}

static inline NSDate *soon(void)
{
	return [NSDate dateWithTimeIntervalSinceNow:0.01];
}

/* Runs the run loop until @done says so. False if that takes a minute. */
static inline bool run_until(bool (^done)(void))
{
	NSDate *limit = [NSDate dateWithTimeIntervalSinceNow:60];

	while (!done() && limit.timeIntervalSinceNow > 0)
		[NSRunLoop.currentRunLoop runUntilDate:soon()];
	return done();
}

/* Logs its name, if it has one, as an event when it is freed. */
@interface Node : NSObject
@property (nonatomic, copy) NSString *name;
@property (strong) Node *child;
@property (weak) Node *parent;
@property double weight;
@property NSRect frame;
@end

@implementation Node

+ (instancetype)named:(NSString *)name
{
	Node *node = [self new];

	node.name = name;
	return node;
}

- (void)dealloc
{
	if (_name)
		event("%s", _name.UTF8String);
}

@end

int main(int argc, char **argv)
{
	@autoreleasepool {
		return run_tests(argc, argv);
	}
}

#endif /* KOBJC_TESTS_FOUNDATION_H */
