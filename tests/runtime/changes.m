// SPDX-License-Identifier: MIT
/* A change reaches every warm cache that it should, and no other class. */
#include "root.h"

/* A root, three generations below it, and a sibling of the middle one. */
struct family {
	Class root, top, middle, bottom, sibling;
};

static struct family make_family(void)
{
	struct family family = { .root = fresh_class(Nil) };

	survive_unknown_messages();
	family.top = fresh_class(family.root);
	family.middle = fresh_class(family.top);
	family.bottom = fresh_class(family.middle);
	family.sibling = fresh_class(family.top);
	return family;
}

static char digit(id receiver, SEL sel)
{
	long answer = ask(receiver, sel);
	Class cls = object_getClass(receiver);

	CHECK_EQ(class_respondsToSelector(cls, sel), answer != FORWARDED);
	CHECK_EQ(((long (*)(id, SEL))class_getMethodImplementation(cls, sel))(
			 receiver, sel),
		 answer);
	return answer == FORWARDED ? '-' : '0' + answer;
}

/* What each instance answers, a space, and what each class answers. */
static const char *answers(const struct family *family, SEL sel)
{
	const Class classes[] = { family->root, family->top, family->middle,
				  family->bottom, family->sibling };
	static char text[] = "..... .....";

	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		id object = instance(classes[i]);

		text[i] = digit(object, sel);
		text[i + 6] = digit((id)classes[i], sel);
		object_dispose(object);
	}
	return text;
}

TEST(added_method_replaces_failures_and_inherited_entries)
{
	struct family family = make_family();

	CHECK_STR(answers(&family, @selector(value)), "----- -----");
	add_method(family.top, @selector(value), return_1);
	CHECK_STR(answers(&family, @selector(value)), "-1111 -----");
	add_method(family.middle, @selector(value), return_2);
	CHECK_STR(answers(&family, @selector(value)), "-1221 -----");
	add_method(metaclass(family.middle), @selector(value), return_3);
	CHECK_STR(answers(&family, @selector(value)), "-1221 --33-");
}

TEST(change_to_a_root_reaches_the_metaclasses)
{
	struct family family = make_family();

	CHECK_STR(answers(&family, @selector(value)), "----- -----");
	add_method(family.root, @selector(value), return_1);
	CHECK_STR(answers(&family, @selector(value)), "11111 11111");
	class_replaceMethod(family.root, @selector(value), (IMP)return_2,
			    LONG_METHOD);
	CHECK_STR(answers(&family, @selector(value)), "22222 22222");
	add_method(metaclass(family.root), @selector(value), return_3);
	CHECK_STR(answers(&family, @selector(value)), "22222 33333");
}

TEST(add_refuses_and_replace_overrides)
{
	struct family family = make_family();

	add_method(family.top, @selector(value), return_1);
	CHECK(!class_addMethod(family.top, @selector(value), (IMP)return_2,
			       LONG_METHOD));
	CHECK_STR(answers(&family, @selector(value)), "-1111 -----");
	CHECK(!class_replaceMethod(family.middle, @selector(value),
				   (IMP)return_2, LONG_METHOD));
	CHECK_STR(answers(&family, @selector(value)), "-1221 -----");
	CHECK_EQ(class_replaceMethod(family.top, @selector(value),
				     (IMP)return_3, LONG_METHOD),
		 return_1);
	CHECK_STR(answers(&family, @selector(value)), "-3223 -----");
}

TEST(new_implementation_reaches_every_heir)
{
	struct family family = make_family();
	Method method;

	add_method(family.root, @selector(value), return_1);
	add_method(family.sibling, @selector(value), return_2);
	method = class_getInstanceMethod(family.bottom, @selector(value));
	CHECK_STR(answers(&family, @selector(value)), "11112 11111");
	CHECK_EQ(method_setImplementation(method, (IMP)return_3), return_1);
	CHECK_STR(answers(&family, @selector(value)), "33332 33333");
	CHECK_EQ(method_getImplementation(method), return_3);
}

TEST(exchange_reaches_the_heirs_of_both)
{
	struct family family = make_family();
	Method value, other;

	add_method(family.middle, @selector(value), return_1);
	add_method(metaclass(family.top), @selector(other), return_2);
	value = class_getInstanceMethod(family.middle, @selector(value));
	other = class_getClassMethod(family.top, @selector(other));
	CHECK_STR(answers(&family, @selector(value)), "--11- -----");
	CHECK_STR(answers(&family, @selector(other)), "----- -2222");
	method_exchangeImplementations(value, other);
	method_exchangeImplementations(value, value);
	CHECK_STR(answers(&family, @selector(value)), "--22- -----");
	CHECK_STR(answers(&family, @selector(other)), "----- -1111");
}

TEST(new_superclass_reaches_both_subtrees)
{
	struct family family = make_family();

	add_method(family.top, @selector(value), return_1);
	add_method(family.sibling, @selector(value), return_2);
	add_method(metaclass(family.sibling), @selector(value), return_3);
	CHECK_STR(answers(&family, @selector(value)), "-1112 ----3");
	CHECK_EQ(class_setSuperclass(family.middle, family.sibling),
		 family.top);
	CHECK_STR(answers(&family, @selector(value)), "-1222 --333");
	CHECK_EQ(class_getSuperclass(family.middle), family.sibling);
	CHECK_EQ(class_getSuperclass(metaclass(family.middle)),
		 metaclass(family.sibling));
	/* The class has moved to its new superclass's list of subclasses. */
	class_replaceMethod(family.sibling, @selector(value), (IMP)return_3,
			    LONG_METHOD);
	CHECK_STR(answers(&family, @selector(value)), "-1333 --333");
}

@interface Small : Root
@end
@implementation Small
- (long)value
{
	return 1;
}
@end

@interface Large : Root {
	long word;
}
@end
@implementation Large
@end

@interface Other : Root
@end
@implementation Other
- (long)value
{
	return 2;
}
@end

@interface Moved : Small {
	long ivar;
}
@end
@implementation Moved
- (long)value
{
	return 10 + [super value];
}
@end

TEST(new_superclass_redirects_super_and_slides_nothing)
{
	Moved *object = [Moved new];

	CHECK_EQ([object value], 11);
	/* Other is not realized yet. */
	class_setSuperclass([Moved class],
			    library_symbol(RTLD_DEFAULT, "OBJC_CLASS_$_Other"));
	CHECK_EQ([object value], 12);
	CHECK_EQ(class_getInstanceSize([Moved class]), 16);
	CHECK_EQ(ivar_getOffset(
			 class_getInstanceVariable([Moved class], "ivar")),
		 8);
}

static Class mover;

static void move_below_large(void)
{
	Class before = class_getSuperclass(mover);

	CHECK_EQ(class_setSuperclass(mover, [Large class]), before);
	CHECK_EQ(class_getSuperclass(mover), before);
	CHECK_EQ(class_getSuperclass(metaclass(mover)), metaclass(before));
	CHECK(class_respondsToSelector(mover, @selector(value)));
}

TEST(realized_class_refuses_a_superclass_that_it_has_no_room_for)
{
	mover = [Moved class];
	CHECK_WARNS(move_below_large, "overlap");
	/* It has no ivars to overlap, but its instances would be too short. */
	mover = objc_allocateClassPair([Small class], "Empty", 0);
	CHECK_WARNS(move_below_large, "overlap");
}

static long log_initialize(id self, SEL sel)
{
	event("initialize");
	return 0;
}

TEST(object_takes_its_new_class_s_methods)
{
	Class cls = fresh_class([Small class]);
	id object = [Small new];

	add_method(cls, @selector(value), return_3);
	add_method(metaclass(cls), @selector(initialize), log_initialize);
	CHECK_EQ([object value], 1);
	CHECK_EQ(object_setClass(object, cls), [Small class]);
	CHECK_EQ([object value], 3);
	CHECK_EVENTS("initialize");
}

TEST(compiled_method_keeps_its_identity)
{
	Method method =
		class_getInstanceMethod([Small class], @selector(value));
	IMP original = method_setImplementation(method, (IMP)return_2);

	CHECK_EQ([[Small new] value], 2);
	add_method([Small class], @selector(other), return_3);
	CHECK_EQ(class_getInstanceMethod([Small class], @selector(value)),
		 method);
	CHECK_EQ(method_setImplementation(method, original), return_2);
	CHECK_EQ([[Small new] value], 1);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
