// SPDX-License-Identifier: MIT
/* What a program repeats does not enter the kernel again. */
#include <objc/NSObject.h>

#include "root.h"
#include "tasks.h"

@interface Base : NSObject
@end
@implementation Base
+ (long)value
{
	return 1;
}

- (long)value
{
	return 1;
}
@end

@interface Derived : Base
@end
@implementation Derived
- (long)value
{
	return 1 + [super value];
}
@end

static Derived *object;

static void check_repeats(const char *file, int line, void (^operation)(void))
{
	long before;

	operation();
	before = kernel_entries();
	for (int round = 0; round < 20; round++)
		operation();
	check_equal(file, line, "the number of entries",
		    kernel_entries() - before, 0);
}

#define CHECK_REPEATS(holds)         \
	check_repeats(CHECK_HERE, ^{ \
		CHECK(holds);        \
	})

__attribute__((constructor)) static void make_object(void)
{
	object = [Derived new];
	survive_unknown_messages();
}

TEST(a_miss_is_counted)
{
	long before = kernel_entries();

	CHECK_EQ(ask(object, @selector(neverSentBefore)), FORWARDED);
	CHECK(kernel_entries() > before);
}

TEST(sends)
{
	CHECK_REPEATS([object value] == 2);
	CHECK_REPEATS([Derived value] == 1);
	CHECK_REPEATS(ask(object, @selector(absent)) == FORWARDED);
	CHECK_REPEATS(ask((id)[Derived class], @selector(absent)) == FORWARDED);
}

TEST(questions_about_methods)
{
	Class cls = [Derived class];

	CHECK_REPEATS(class_respondsToSelector(cls, @selector(value)));
	CHECK_REPEATS(!class_respondsToSelector(cls, @selector(other)));
	CHECK_REPEATS([object respondsToSelector:@selector(hash)]);
	CHECK_REPEATS(![object respondsToSelector:@selector(neither)]);
	CHECK_REPEATS(class_getMethodImplementation(cls, @selector(value)));
	CHECK_REPEATS(class_getMethodImplementation(cls, @selector(other)) ==
		      (IMP)_objc_msgForward);
}

TEST(names_and_ancestry)
{
	Class cls = [Derived class];

	CHECK_REPEATS(objc_getClass("Derived") == cls);
	CHECK_REPEATS(objc_getMetaClass("Derived") == metaclass(cls));
	CHECK_REPEATS(sel_registerName("value") == @selector(value));
	CHECK_REPEATS(sel_registerName("inNoImage"));
	CHECK_REPEATS(!strcmp(sel_getName(@selector(value)), "value"));
	CHECK_REPEATS(!strcmp(class_getName(cls), "Derived"));
	CHECK_REPEATS(class_getSuperclass(cls) == [Base class]);
	CHECK_REPEATS([object isKindOfClass:[NSObject class]]);
	CHECK_REPEATS(![object isKindOfClass:[Root class]]);
}

TEST(allocation)
{
	CHECK_REPEATS(class_getInstanceSize([Derived class]) == 8);
	CHECK_REPEATS(!object_dispose(instance([Derived class])));
	CHECK_REPEATS(([[[Derived alloc] init] release], true));
	CHECK_REPEATS(([[Derived new] release], true));
}

#define MANY 300

TEST(many_names_and_selectors_in_turn)
{
	static Class classes[MANY];

	for (int i = 0; i < MANY; i++) {
		classes[i] = fresh_class([Base class]);
		add_method([Base class], numbered_selector(i), return_1);
	}
	check_repeats(CHECK_HERE, ^{
		for (int i = 0; i < MANY; i++) {
			CHECK_EQ(objc_getClass(class_getName(classes[i])),
				 classes[i]);
			CHECK_EQ(ask(object, numbered_selector(i)), 1);
		}
	});
}

static long repeat_while_initializing(id self, SEL sel)
{
	id early = [self new];

	CHECK_REPEATS([self value] == 1);
	CHECK_REPEATS([early value] == 2);
	CHECK_REPEATS(ask(early, @selector(absent)) == FORWARDED);
	event("initialize");
	return 0;
}

TEST(sends_inside_initialize)
{
	Class cls = fresh_class([Derived class]);

	add_method(metaclass(cls), @selector(initialize),
		   repeat_while_initializing);
	[cls class];
	CHECK_EVENTS("initialize");
}

#define SUBCLASSES 150

static long use_subclasses(id self, SEL sel)
{
	static id objects[SUBCLASSES];
	static bool has_begun;

	/* Each subclass inherits this, and also has an unrelated class set up. */
	if (has_begun)
		return [fresh_class([Base class]) value];
	has_begun = true;

	check_repeats(CHECK_HERE, ^{
		for (int i = 0; i < SUBCLASSES; i++) {
			objects[i] = objects[i] ?: [fresh_class(self) new];
			CHECK_EQ([objects[i] value], 2);
			CHECK_EQ([object_getClass(objects[i]) value], 1);
		}
	});
	event("initialize");
	return 0;
}

TEST(sends_to_many_subclasses_inside_initialize)
{
	Class cls = fresh_class([Derived class]);

	add_method(metaclass(cls), @selector(initialize), use_subclasses);
	[cls class];
	CHECK_EVENTS("initialize");
}

static Class bystander;

static const void *table_of(Class cls)
{
	return ((const void *const *)cls)[2];
}

static long use_one_subclass(id self, SEL sel)
{
	if (bystander)
		return 0;
	bystander = fresh_class(self);
	return [[bystander new] value];
}

/* Nothing keeps another thread from disposing of that subclass meanwhile. */
TEST(end_of_initialize_stores_to_no_subclass)
{
	Class cls = fresh_class([Derived class]);
	const void *no_table = table_of(cls);

	add_method(metaclass(cls), @selector(initialize), use_one_subclass);
	[cls class];
	CHECK(table_of(cls) != no_table);
	CHECK_EQ(table_of(bystander), no_table);
	CHECK_EQ(table_of(metaclass(bystander)), no_table);
	CHECK_REPEATS([bystander value] == 1);
}

static long resolve_second_time(id self, SEL sel, SEL wanted)
{
	static int calls;

	event("%s", sel_getName(wanted));
	if (wanted == @selector(late) && ++calls == 2)
		add_method(self, wanted, return_3);
	return 0;
}

TEST(failing_search_for_a_method_asks_only_the_resolver)
{
	Class cls = fresh_class([Base class]);
	long before;

	CHECK_REPEATS(
		!class_getInstanceMethod([Root class], @selector(absent)));
	CHECK_REPEATS(!class_getClassMethod(cls, @selector(absent)));

	class_addMethod(metaclass(cls), @selector(resolveInstanceMethod:),
			(IMP)resolve_second_time, "c@::");
	CHECK(!class_getInstanceMethod(cls, @selector(absent)));
	before = kernel_entries();
	CHECK(!class_getInstanceMethod(cls, @selector(absent)));
	CHECK_EQ(kernel_entries(), before);

	CHECK(!class_getInstanceMethod(cls, @selector(late)));
	CHECK(class_getInstanceMethod(cls, @selector(late)));
	CHECK_EVENTS("absent absent late late");
}

static void send_value(void)
{
	CHECK_EQ([object value], 2);
}

TEST(another_thread_finds_the_cache_warm)
{
	long before;

	send_value();
	before = kernel_entries();
	run_task(send_value);
	CHECK_EQ(kernel_entries(), before);
}

TEST(change_elsewhere_leaves_the_cache_warm)
{
	long before;

	send_value();
	add_method(fresh_class([Base class]), @selector(value), return_3);
	before = kernel_entries();
	send_value();
	CHECK_EQ(kernel_entries(), before);
}

static void ask_questions(void)
{
	Class cls = [Derived class];
	Method method = class_getInstanceMethod(cls, @selector(value));

	CHECK(method_getImplementation(method));
	CHECK(!class_getInstanceMethod(cls, @selector(other)));
	CHECK(class_respondsToSelector(objc_getClass("Root"),
				       @selector(class)) == NO);
	CHECK(!class_conformsToProtocol(cls, @protocol(NSObject)));
	CHECK(!class_getProperty(cls, "absent"));
}

#define CHECK_UNRELATED(change)                     \
	do {                                        \
		long before;                        \
                                                    \
		ask_questions();                    \
		(void)(change);                     \
		before = kernel_entries();          \
		ask_questions();                    \
		CHECK_EQ(kernel_entries(), before); \
	} while (0)

TEST(change_elsewhere_leaves_answers_memoized)
{
	Class other = fresh_class([Base class]);

	CHECK_UNRELATED(class_setVersion([Derived class], 7));
	CHECK_UNRELATED(add_method(other, @selector(value), return_3));
	CHECK_UNRELATED(class_addProtocol(other, @protocol(NSObject)));
	CHECK_UNRELATED(add_method([Base class], @selector(third), return_3));
	/* Answers that are in use outlast the journal. */
	for (int i = 0; i < 300; i++)
		CHECK_UNRELATED(class_replaceMethod(
			other, @selector(value), (IMP)return_1, LONG_METHOD));
}

TEST(setting_an_inherited_method_costs_no_miss)
{
	static id objects[MANY];
	Class parent = fresh_class([Base class]);
	long before;

	add_method(parent, @selector(other), return_1);
	for (int i = 0; i < MANY; i++) {
		objects[i] = [fresh_class(parent) new];
		CHECK_EQ(ask(objects[i], @selector(other)), 1);
	}
	before = kernel_entries();
	class_replaceMethod(parent, @selector(other), (IMP)return_2,
			    LONG_METHOD);
	for (int i = 0; i < MANY; i++)
		CHECK_EQ(ask(objects[i], @selector(other)), 2);
	CHECK_EQ(kernel_entries() - before, 1);
}

TEST(image_without_loads_is_one_entry)
{
	long before = kernel_entries();

	open_library("libhosted.so", 0);
	CHECK_EQ(kernel_entries() - before, 1);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
