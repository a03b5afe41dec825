// SPDX-License-Identifier: MIT
/* Empty literals, where NSArray and NSDictionary are aliases of other classes. */
#include "probe.h"

@interface List : NSObject
+ (id)arrayWithObjects:(const id *)objects count:(NSUInteger)count;
@end

@implementation List
+ (id)arrayWithObjects:(const id *)objects count:(NSUInteger)count
{
	return [[self new] autorelease];
}
@end

@interface MutableList : List
@end

@implementation MutableList
+ (id)arrayWithObjects:(const id *)objects count:(NSUInteger)count
{
	return [super arrayWithObjects:objects count:count];
}
@end

@interface Map : NSObject
+ (id)dictionaryWithObjects:(const id *)objects
		    forKeys:(const id *)keys
		      count:(NSUInteger)count;
@end

@implementation Map
+ (id)dictionaryWithObjects:(const id *)objects
		    forKeys:(const id *)keys
		      count:(NSUInteger)count
{
	return [[self new] autorelease];
}
@end

@interface Rival : NSObject
+ (id)dictionaryWithObjects:(const id *)objects
		    forKeys:(const id *)keys
		      count:(NSUInteger)count;
@end

@implementation Rival
+ (id)dictionaryWithObjects:(const id *)objects
		    forKeys:(const id *)keys
		      count:(NSUInteger)count
{
	return [[self new] autorelease];
}
@end

@interface Bystander : NSObject
@end

@implementation Bystander
+ (void)initialize
{
	event("initialized");
}
@end

@compatibility_alias NSArray List;
@compatibility_alias NSDictionary Map;

TEST(the_search_initializes_no_other_class)
{
	CHECK_EVENTS("");
	[Bystander class];
	CHECK_EVENTS("initialized");
}

TEST(an_empty_literal_is_of_the_class_that_introduces_the_method)
{
	CHECK_EQ(object_getClass(@[]), [List class]);
}

static void send_to_empty_dictionary(void)
{
	[@{} hash];
}

TEST(two_such_classes_are_not_guessed_between)
{
	CHECK_FATAL(send_to_empty_dictionary, "hash", "NSDictionary");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
