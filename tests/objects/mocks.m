// SPDX-License-Identifier: MIT
/* What mocking libraries do to classes, and the last step of forwarding. */
#include <objc/message.h>

#include "probe.h"

#define SEND(type, function) ((type(*)(id, SEL))(void *)(function))

struct large {
	long words[5];
};

@protocol Absent
@optional
- (long)plain;
- (struct large)large;
- (long double)real;
- (_Complex long double)complex;
+ (long)plain;
+ (long)late;
+ (long)later;
@end

@interface Strict : NSObject <Absent>
@end

@implementation Strict
- (void)doesNotRecognizeSelector:(SEL)sel
{
	event("-%s", sel_getName(sel));
	@throw self;
}

+ (void)doesNotRecognizeSelector:(SEL)sel
{
	event("+%s", sel_getName(sel));
	@throw self;
}
@end

@interface StrictChild : Strict
@end

@implementation StrictChild
- (void)askSuper
{
	[super plain];
}

- (void)askSuperForLarge
{
	[super large];
}
@end

@interface Relay : NSObject <Absent>
@property (assign) id target;
@end

@implementation Relay
- (id)forwardingTargetForSelector:(SEL)sel
{
	return _target;
}
@end

/* Twice, since the second send finds the failure in the cache. */
#define CHECK_REFUSED(send, by, what)         \
	for (int i = 0; i < 2; i++) {         \
		@try {                        \
			(void)(send);         \
		} @catch (id thrown) {        \
			CHECK_EQ(thrown, by); \
		}                             \
		CHECK_EVENTS(what);           \
	}

TEST(every_way_of_sending_ends_in_does_not_recognize_selector)
{
	StrictChild *obj = [StrictChild new];
	Relay *relay = [Relay new];
	SEL plain = @selector(plain);

	relay.target = obj;
	CHECK_REFUSED([obj plain], obj, "-plain");
	CHECK_REFUSED([obj large], obj, "-large");
	CHECK_REFUSED([obj real], obj, "-real");
	CHECK_REFUSED([obj complex], obj, "-complex");
	CHECK_REFUSED([obj askSuper], obj, "-plain");
	CHECK_REFUSED([obj askSuperForLarge], obj, "-large");
	CHECK_REFUSED([Strict plain], [Strict class], "+plain");
	CHECK_REFUSED([obj performSelector:plain], obj, "-plain");
	CHECK_REFUSED(SEND(long, [obj methodForSelector:plain])(obj, plain),
		      obj, "-plain");
	CHECK_REFUSED([relay plain], obj, "-plain");
	CHECK_REFUSED([relay large], obj, "-large");
}

static long one(id self, SEL sel)
{
	return 1;
}

static long two(id self, SEL sel)
{
	return 2;
}

static Class make_class(Class superclass, const char *name)
{
	Class cls = objc_allocateClassPair(superclass, name, 0);

	objc_registerClassPair(cls);
	return cls;
}

static void send_with_last_steps(IMP imp)
{
	Class cls = make_class([NSObject class], "Lax");

	class_addMethod(cls, @selector(doesNotRecognizeSelector:), imp, "v@::");
	class_addMethod(cls, @selector(forwardingTargetForSelector:),
			_objc_msgForward, "@@::");
	[[cls new] plain];
}

static void return_from_last_step(void)
{
	send_with_last_steps((IMP)one);
}

static void forward_last_step(void)
{
	send_with_last_steps(_objc_msgForward);
}

TEST(a_last_step_that_returns_or_is_forwarded_is_fatal)
{
	CHECK_FATAL(return_from_last_step, "-[Lax plain]");
	CHECK_FATAL(forward_last_step, "-[Lax plain]");
}

@interface Service : NSObject <Absent>
@end

@implementation Service
+ (long)plain
{
	return 1;
}

+ (BOOL)resolveClassMethod:(SEL)sel
{
	event("%s", class_getName(self));
	return class_addMethod(object_getClass(self), sel, (IMP)one, "q@:");
}
@end

/* Gives @cls the metaclass of a new subclass, whose +plain is 2. */
static Class mock(Class cls)
{
	Class subclass = make_class(cls, "Mock");

	object_setClass(cls, object_getClass(subclass));
	class_addMethod(object_getClass(cls), @selector(plain), (IMP)two,
			"q@:");
	return subclass;
}

static void unmock(Class cls, Class subclass)
{
	object_setClass(cls, class_getSuperclass(object_getClass(subclass)));
	objc_disposeClassPair(subclass);
}

TEST(a_class_that_gets_a_mocked_parent_inherits_the_mock)
{
	Class early = make_class([Service class], "Early");
	Class adopted = make_class([NSObject class], "Adopted");
	Class subclass = mock([Service class]);
	Class late = make_class([Service class], "Late");
	Class copy = objc_duplicateClass([Service class], "Copy", 0);

	class_setSuperclass(adopted, [Service class]);
	CHECK_EQ([Service plain], 2);
	CHECK_EQ([early plain], 1);
	CHECK_EQ([late plain], 2);
	CHECK_EQ([adopted plain], 2);
	CHECK_EQ([copy plain], 2);
	CHECK_EQ(class_getSuperclass(object_getClass(late)),
		 object_getClass(subclass));

	class_replaceMethod(object_getClass(subclass), @selector(plain),
			    (IMP)one, "q@:");
	CHECK_EQ([late plain], 1);

	objc_disposeClassPair(late);
	objc_disposeClassPair(adopted);
	objc_disposeClassPair(copy);
	unmock([Service class], subclass);
	CHECK(!objc_getClass("Mock"));
}

TEST(a_resolvers_self_is_the_class_that_got_the_message)
{
	Class subclass = mock([Service class]), copy;

	CHECK_EQ([Service late], 1);
	CHECK([Service respondsToSelector:@selector(asked)]);
	CHECK([Service methodForSelector:@selector(wanted)]);
	CHECK(class_getClassMethod([Service class], @selector(sought)));
	CHECK_EVENTS("Service Service Service Service");
	unmock([Service class], subclass);

	copy = objc_duplicateClass([Service class], "Copy", 0);
	CHECK_EQ([copy later], 1);
	CHECK_EVENTS("Copy");
}

TEST(a_mocked_class_moves_and_goes_with_its_own_metaclass)
{
	Class cls = make_class([NSObject class], "Mocked");
	Class meta = object_getClass(cls);
	Class stranger = make_class([Strict class], "Stranger");
	id probe = new_probe("owned");

	class_addMethod(object_getClass(stranger), @selector(plain), (IMP)two,
			"q@:");
	objc_setAssociatedObject(meta, "", probe, OBJC_ASSOCIATION_RETAIN);
	[probe release];
	object_setClass(cls, object_getClass(stranger));

	class_setSuperclass(cls, [Service class]);
	CHECK_EQ(class_getSuperclass(meta), object_getClass([Service class]));
	CHECK_EQ(class_getSuperclass(object_getClass(stranger)),
		 object_getClass([Strict class]));
	objc_disposeClassPair(cls);
	CHECK_EVENTS("~owned");
	CHECK_EQ([stranger plain], 2);
}

@interface Trunk : NSObject
@property long rings;
@property long bark;
@end

@implementation Trunk
@end

/* Below NSObject, the compiler would take the offsets for constants. */
OBJC_ROOT_CLASS
@interface Seed {
	Class isa;
}
@end

@interface Fixed : NSObject
@property long leaves;
@end

@implementation Fixed
@end

@interface Branch : Seed
@property long leaves;
@end

@implementation Branch
@end

@interface Twig : Branch
@property long buds;
@end

@implementation Twig
@end

/* So would clang 22 below any root, if it had seen this by now. */
@implementation Seed
@end

@interface Log : NSObject
@end

@implementation Log
@end

@interface Stump : NSObject
@end

@implementation Stump
@end

@interface Shoot : Stump
@property long buds;
@end

@implementation Shoot
@end

/* A message, or a lookup by name, would realize them. */
extern char branch_class[] __asm__("OBJC_CLASS_$_Branch");
extern char twig_class[] __asm__("OBJC_CLASS_$_Twig");
extern char fixed_class[] __asm__("OBJC_CLASS_$_Fixed");
extern char log_class[] __asm__("OBJC_CLASS_$_Log");
extern char stump_class[] __asm__("OBJC_CLASS_$_Stump");

static void move_below_own_subclass(void)
{
	class_setSuperclass((Class)branch_class, (Class)twig_class);
	CHECK_EQ(class_getSuperclass((Class)branch_class),
		 objc_getClass("Seed"));
}

TEST(an_unused_class_is_laid_out_after_its_new_superclass)
{
	id tree;

	CHECK_WARNS(move_below_own_subclass, "its own ancestor");
	CHECK_EQ(class_setSuperclass((Class)branch_class, [Trunk class]),
		 objc_getClass("Seed"));
	tree = [(id)twig_class new];
	[tree setRings:1];
	[tree setBark:2];
	[tree setLeaves:3];
	[tree setBuds:4];
	CHECK([tree rings] == 1 && [tree bark] == 2 && [tree leaves] == 3);
	CHECK_EQ(class_getInstanceSize([tree class]), 5 * sizeof(long));
}

static void move_fixed_layout(void)
{
	class_setSuperclass((Class)fixed_class, [Trunk class]);
	CHECK(![[Fixed new] isKindOfClass:[Trunk class]]);
	CHECK_EQ(class_getInstanceSize([Fixed class]), 2 * sizeof(long));
}

TEST(one_whose_offsets_are_constants_stays_where_it_is)
{
	CHECK_WARNS(move_fixed_layout, "Fixed", "overlap", "Trunk");
}

/* Only newer compilers fix a subclass's offsets too. */
static void move_above_fixed_layout(void)
{
	id shoot;

	class_setSuperclass((Class)stump_class, [Trunk class]);
	shoot = [Shoot new];
	[shoot setBuds:1];
	if ([shoot isKindOfClass:[Trunk class]])
		CHECK(![shoot rings] && ![shoot bark]);
}

TEST(no_subclass_comes_to_overlap_either)
{
	CHECK_EQ(run_child(move_above_fixed_layout).status, 0);
}

/* Debuggers and bridges read this. */
struct compiled_class {
	void *words[4];
	const struct {
		uint32_t flags, instance_start, instance_size;
	} *ro;
};

TEST(a_class_without_ivars_slides_too)
{
	const struct compiled_class *log = (void *)log_class;

	class_setSuperclass((Class)log_class, [Trunk class]);
	CHECK_EQ(class_getInstanceSize([Log class]), 3 * sizeof(long));
	CHECK_EQ(log->ro->instance_start, 3 * sizeof(long));
	CHECK_EQ(log->ro->instance_size, 3 * sizeof(long));
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
