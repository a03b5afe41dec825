// SPDX-License-Identifier: MIT
/* The search for a method, the resolvers, and forwarding. */
#include "root.h"
#include "stret.h"

struct large {
	long words[4];
};

@interface Root (Unimplemented)
- (struct large)large;
@end

/* The resolvers implement the selectors that begin with "lazy". */
static BOOL resolve(Class owner, SEL sel, long (*imp)(id, SEL))
{
	bool lazy = !strncmp(sel_getName(sel), "lazy", 4);

	if (lazy)
		add_method(owner, sel, imp);
	/* The runtime must not believe the answer. */
	return !lazy;
}

__attribute__((objc_root_class))
@interface Resolver {
	Class isa;
}
@end
@implementation Resolver
+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	event("%s:%s", class_isMetaClass(self) ? "metaclass" : "instance",
	      sel_getName(sel));
	return resolve(self, sel, return_1);
}

+ (BOOL)resolveClassMethod:(SEL)sel
{
	event("class:%s", sel_getName(sel));
	return sel != @selector(lazyInSecondResolver) &&
	       resolve(metaclass(self), sel, return_2);
}

+ (void)initialize
{
}

+ (long)value
{
	return 10;
}

- (long)value
{
	return 1;
}

- (long)other
{
	return class_isMetaClass(object_getClass(self)) ? 20 : 2;
}
@end

@interface Watched : Resolver
@end
@implementation Watched
+ (void)initialize
{
	event("initialize");
}
@end

EMPTY_CLASS(Stranger, Root);

static Class resolver(void)
{
	return fresh_class(objc_getClass("Resolver"));
}

static void send_unknown_to_instance(void)
{
	[[Stranger new] value];
}

static void send_unknown_to_class(void)
{
	[Stranger other];
}

static void send_unknown_for_structure(void)
{
	[[Stranger new] large];
}

TEST(unknown_message_is_fatal_by_default)
{
	CHECK_FATAL(send_unknown_to_instance, "Stranger", "value");
	CHECK_FATAL(send_unknown_to_class, "Stranger", "other");
	CHECK_FATAL(send_unknown_for_structure, "Stranger", "large");
}

static void send_unprintable(void)
{
	Class cls = objc_allocateClassPair([Root class], "Two\nLines", 0);

	objc_registerClassPair(cls);
	ask((id)cls, sel_registerName("new\nline"));
}

TEST(names_cannot_break_the_line)
{
	CHECK_FATAL(send_unprintable, "Two", "Lines", "line");
}

static long forward(id self, SEL sel)
{
	event("forward:%s:%s", object_getClassName(self), sel_getName(sel));
	return 4;
}

static struct large forward_structure(id self, SEL sel)
{
	event("stret:%s:%s", object_getClassName(self), sel_getName(sel));
	return (struct large){ { 1, 2, 3, 4 } };
}

#if HAS_STRET
TEST(each_kind_of_send_has_its_handler)
{
	Stranger *object = [Stranger new];

	objc_setForwardHandler(forward, forward_structure);
	for (int warm = 0; warm < 2; warm++) {
		CHECK_EQ([object large].words[3], 4);
		/* One cache entry serves both kinds. */
		CHECK_EQ(ask(object, @selector(large)), 4);
		CHECK_EQ([Stranger value], 4);
		CHECK_EVENTS(
			"stret:Stranger:large forward:Stranger:large forward:Stranger:value");
	}
}
#else
TEST(one_handler_takes_structures_too)
{
	Stranger *object = [Stranger new];

	objc_setForwardHandler(forward_structure, NULL);
	for (int warm = 0; warm < 2; warm++) {
		CHECK_EQ([object large].words[3], 4);
		CHECK_EVENTS("stret:Stranger:large");
	}
}
#endif

TEST(missing_implementation_is_the_forwarder)
{
	Stranger *object = [Stranger new];
	IMP plain = class_getMethodImplementation([Stranger class],
						  @selector(other));
	IMP stret = class_getMethodImplementation_stret([Stranger class],
							@selector(large));

	objc_setForwardHandler(forward, forward_structure);
	CHECK_EQ(plain, _objc_msgForward);
	CHECK_EQ(stret, _objc_msgForward_stret);
	CHECK_EQ(((long (*)(id, SEL))plain)(object, @selector(other)), 4);
	if (!HAS_STRET)
		objc_setForwardHandler(forward_structure, NULL);
	CHECK_EQ(((struct large(*)(id, SEL))stret)(object, @selector(large))
			 .words[3],
		 4);
	CHECK_EVENTS("forward:Stranger:other stret:Stranger:large");
}

TEST(forwarder_can_be_a_method)
{
	Class cls = fresh_class(resolver());

	survive_unknown_messages();
	CHECK(class_addMethod(cls, @selector(value), (IMP)_objc_msgForward,
			      LONG_METHOD));
	CHECK_EQ([instance(cls) value], FORWARDED);
	CHECK_EVENTS("");
}

TEST(nearest_ancestor_wins)
{
	Class chain[40] = { resolver() };

	for (size_t i = 1; i < ARRAY_SIZE(chain); i++)
		chain[i] = fresh_class(chain[i - 1]);
	add_method(chain[10], @selector(value), return_2);
	add_method(chain[30], @selector(value), return_3);
	for (int warm = 0; warm < 2; warm++)
		for (int i = ARRAY_SIZE(chain) - 1; i >= 0; i--)
			CHECK_EQ([instance(chain[i]) value],
				 1 + (i >= 10) + (i >= 30));
}

TEST(class_message_falls_to_the_root_s_instance_methods)
{
	Class cls = resolver();

	add_method(cls, @selector(other), return_3);
	CHECK_EQ(ask((id)cls, @selector(other)), 20);
	CHECK_EQ(ask((id)metaclass(cls), @selector(other)), 20);
	CHECK_EQ(ask((id)cls, @selector(value)), 10);
	CHECK_EVENTS("");
}

TEST(resolver_runs_once_and_its_answer_is_ignored)
{
	id object = instance(resolver());

	survive_unknown_messages();
	for (int warm = 0; warm < 2; warm++) {
		CHECK_EQ(ask(object, @selector(lazy)), 1);
		CHECK_EQ(ask(object, @selector(absent)), FORWARDED);
	}
	CHECK_EVENTS("instance:lazy instance:absent");
}

TEST(class_message_tries_both_resolvers)
{
	id cls = (id)resolver();

	survive_unknown_messages();
	for (int warm = 0; warm < 2; warm++) {
		CHECK_EQ(ask(cls, @selector(lazy)), 2);
		CHECK_EQ(ask(cls, @selector(lazyInSecondResolver)), 1);
		/* Last, since adding a method makes the class forget failures. */
		CHECK_EQ(ask(cls, @selector(absent)), FORWARDED);
	}
	CHECK_EVENTS("class:lazy class:lazyInSecondResolver "
		     "metaclass:lazyInSecondResolver "
		     "class:absent metaclass:absent");
}

TEST(ancestor_s_failure_does_not_skip_the_resolver)
{
	Class parent = resolver();

	survive_unknown_messages();
	CHECK_EQ(ask(instance(parent), @selector(absent)), FORWARDED);
	CHECK_EQ(ask(instance(fresh_class(parent)), @selector(absent)),
		 FORWARDED);
	CHECK_EVENTS("instance:absent instance:absent");
}

TEST(question_that_hits_does_not_initialize)
{
	Class cls = fresh_class(objc_getClass("Watched"));

	CHECK(class_getInstanceMethod(cls, @selector(value)));
	CHECK(class_getClassMethod(cls, @selector(value)));
	CHECK(class_respondsToSelector(cls, @selector(value)));
	CHECK(class_respondsToSelector(metaclass(cls), @selector(value)));
	CHECK_EVENTS("");
	/* Nor may it leave an entry that lets a message skip +initialize. */
	CHECK_EQ([instance(cls) value], 1);
	CHECK_EVENTS("initialize initialize");
}

TEST(question_that_misses_asks_the_resolver)
{
	Class watched = objc_getClass("Watched");

	ask((id)watched, @selector(value));
	check_state.events[0] = '\0';
	CHECK(class_getInstanceMethod(fresh_class(watched), @selector(lazy)));
	CHECK_EVENTS("initialize instance:lazy");
	CHECK(class_respondsToSelector(fresh_class(watched), @selector(lazy)));
	CHECK_EVENTS("initialize instance:lazy");
	CHECK(!class_respondsToSelector(fresh_class(watched),
					@selector(absent)));
	CHECK_EVENTS("initialize instance:absent");
	CHECK(class_getClassMethod(fresh_class(watched), @selector(lazy)));
	CHECK_EVENTS("initialize class:lazy");
}

static BOOL resolve_by_asking(Class self, SEL cmd, SEL sel)
{
	event("resolve");
	add_method(self, sel, return_3);
	return class_respondsToSelector(self, sel) && ask(instance(self), sel);
}

TEST(resolver_may_use_the_runtime)
{
	Class cls = resolver();

	class_addMethod(metaclass(cls), @selector(resolveInstanceMethod:),
			(IMP)resolve_by_asking, "c@::");
	CHECK_EQ(ask(instance(cls), @selector(absent)), 3);
	CHECK_EVENTS("resolve");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
