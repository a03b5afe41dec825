// SPDX-License-Identifier: MIT
/* Names that frameworks, bridges and hooking libraries use. */
#include <Block_private.h>
#include <objc/objc-runtime.h>

#include "probe.h"
#include "stret.h"

struct large {
	long words[5];
};

_Static_assert(__builtin_types_compatible_p(objc_zone_t, struct _NSZone *),
	       "a root class may declare +allocWithZone: with either");

TEST(a_block_tells_its_signature)
{
	id captured = [NSObject new];
	int (^global)(double) = ^(double real) {
		return 1;
	};
	struct large (^with_helpers)(void) = ^{
		return (struct large){ { (long)captured } };
	};

	CHECK_STR(_Block_signature(global), "i16@?0d8");
	CHECK_STR(_Block_signature(with_helpers), "{large=[5q]}8@?0");
	CHECK(_Block_has_signature(global));
	CHECK(!_Block_use_stret(global));
	CHECK_EQ(_Block_use_stret(with_helpers), HAS_STRET);
}

static void *dying_block;

@interface Witness : NSObject
@end

@implementation Witness
- (void)dealloc
{
	id weak;

	CHECK([self _isDeallocating] && ![self _tryRetain]);
	CHECK(!objc_initWeakOrNil(&weak, self));
	CHECK(!objc_storeWeakOrNil(&weak, self) && !weak);
	CHECK(_Block_isDeallocating(dying_block));
	CHECK(!_Block_tryRetain(dying_block));
	event("gone");
	[super dealloc];
}
@end

TEST(only_what_is_alive_can_be_retained_or_weakly_stored)
{
	Witness *obj = [Witness new];
	id weak;

	dying_block = _Block_copy(^{
		[obj self];
	});
	CHECK(![obj _isDeallocating] && [obj _tryRetain]);
	CHECK(![Witness _isDeallocating] && [Witness _tryRetain]);
	CHECK(!_Block_isDeallocating(dying_block));
	CHECK(_Block_tryRetain(dying_block));
	CHECK_EQ(objc_initWeakOrNil(&weak, obj), obj);
	for (int i = 0; i < 2; i++) {
		CHECK_EVENTS("");
		[obj release];
		_Block_release(dying_block);
	}
	CHECK_EVENTS("gone");
	CHECK(!weak);
}

static bool is_ending;

@interface OwnCount : NSObject
@end

@implementation OwnCount
- (BOOL)_isDeallocating
{
	return is_ending;
}

- (BOOL)_tryRetain
{
	return !is_ending && [super _tryRetain];
}
@end

TEST(weak_references_ask_a_class_that_overrides_try_retain)
{
	id obj = [OwnCount new], weak;

	objc_initWeak(&weak, obj);
	for (int i = 0; i < 3; i++)
		CHECK_EQ([objc_loadWeakRetained(&weak) retain], obj);
	is_ending = true;
	CHECK(!objc_loadWeakRetained(&weak));
	CHECK(!objc_storeWeak(&weak, obj));
}

OBJC_ROOT_CLASS
@interface OwnRoot
@end

@implementation OwnRoot
@end

@interface Zoned : Probe
@end

@implementation Zoned
+ (instancetype)allocWithZone:(struct _NSZone *)zone
{
	event("zone");
	return _objc_rootAllocWithZone(self, zone);
}
@end

TEST(a_root_class_can_be_built_from_the_root_functions)
{
	id obj = _objc_rootInit(_objc_rootAlloc(objc_getClass("OwnRoot")));
	id weak;

	CHECK_STR(object_getClassName(obj), "OwnRoot");
	CHECK_EQ(_objc_rootHash(obj), obj);
	objc_initWeak(&weak, obj);
	_objc_rootDealloc(obj);
	CHECK(!weak);
	CHECK([_objc_rootAlloc([Zoned class]) isMemberOfClass:[Zoned class]]);
	CHECK_EVENTS("zone");
}

#define CASE "the_executable_goes_by_the_name_that_dladdr_gives"

static void start_under_another_name(void)
{
	REQUIRE(freopen("/dev/null", "w", stdout));
	execl("/proc/self/exe", "alias", CASE, NULL);
	abort();
}

TEST(the_executable_goes_by_the_name_that_dladdr_gives)
{
	Dl_info info;

	REQUIRE(dladdr(&is_ending, &info));
	CHECK(objc_copyClassNamesForImage(info.dli_fname, NULL));
	if (strcmp(info.dli_fname, "alias") != 0)
		CHECK_QUIET(start_under_another_name);
}

@interface NSArray : NSObject
@property NSUInteger count;
+ (id)arrayWithObjects:(const id *)objects count:(NSUInteger)count;
@end

@implementation NSArray
+ (id)arrayWithObjects:(const id *)objects count:(NSUInteger)count
{
	NSArray *array = [[self new] autorelease];

	array.count = count;
	return array;
}
@end

@interface NSDictionary : NSObject
+ (id)dictionaryWithObjects:(const id *)objects
		    forKeys:(const id *)keys
		      count:(NSUInteger)count;
@end

static Class class_in_load;

@implementation NSDictionary
+ (id)dictionaryWithObjects:(const id *)objects
		    forKeys:(const id *)keys
		      count:(NSUInteger)count
{
	return [[self new] autorelease];
}

+ (void)load
{
	class_in_load = [@{} class];
}
@end

TEST(empty_literals_are_of_the_programs_own_classes)
{
	CHECK_EQ(object_getClass(@[]), [NSArray class]);
	CHECK_EQ([@[] count], 0);
	CHECK_EQ([@[] retainCount], 1);
	CHECK_EQ(object_getClass(@{}), [NSDictionary class]);
	CHECK_EQ(class_in_load, [NSDictionary class]);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
