// SPDX-License-Identifier: MIT
/* Methods, categories, root classes, and changes to them. */

#include "root.h"

struct big {
	long words[4];
};

@interface Base : Root
@end

@implementation Base

- (const char *)hidden
{
	return "class";
}

- (const char *)first
{
	return "first";
}

- (const char *)second
{
	return "second";
}

+ (const char *)kind
{
	return "base";
}

- (struct big)mix:(const char *)text with:(out float *)number and:(id)object
{
	return (struct big){ { 1, 2, 3, 4 } };
}

@end

@implementation Base (Older)

- (const char *)hidden
{
	return "older category";
}

- (const char *)extra
{
	return "extra";
}

@end

@implementation Base (Newer)

- (const char *)hidden
{
	return "newer category";
}

@end

@interface Derived : Base
@end

@implementation Derived

- (const char *)first
{
	puts([super first]);
	return "derived";
}

@end

@implementation Derived (Super)

+ (const char *)kind
{
	return [super kind];
}

- (const char *)second
{
	return [super second];
}

@end

@implementation Root (Both)

- (const char *)side
{
	return "instance";
}

+ (const char *)side
{
	return "class";
}

- (const char *)shared
{
	return "shared";
}

@end

EMPTY_CLASS(Leaf, Derived);

static const char *added(id self, SEL sel)
{
	return "added";
}

static const char *replaced(id self, SEL sel)
{
	return "replaced";
}

static void list_methods(Class cls)
{
	unsigned int count = 99;
	Method *methods = class_copyMethodList(cls, &count);

	printf("%s has %u methods, in a list: %d\n", class_getName(cls), count,
	       !!methods);
	for (Method *each = methods; each && *each; each++)
		printf("  %s %s %s\n", sel_getName(method_getName(*each)),
		       sel_getTypeEncoding(method_getName(*each)),
		       method_getTypeEncoding(*each));
	free((void *)methods);
}

static void show_signature(Method method)
{
	struct objc_method_description *description =
		method_getDescription(method);
	char buffer[8] = "untouch";

	show(method_getNumberOfArguments(method));
	show_text(method_copyReturnType(method));
	method_getReturnType(method, buffer, 4);
	show_text(buffer);
	for (unsigned int i = 0; i < 6; i++) {
		show_text(method_copyArgumentType(method, i));
		method_getArgumentType(method, i, buffer, sizeof(buffer) - 1);
		show_text(buffer);
	}
	show_text(description ? sel_getName(description->name) : NULL);
	show_text(description ? description->types : NULL);
	show(!method_getName(method));
	show(!method_getImplementation(method));
	show_text(method_getTypeEncoding(method));
}

static void show_answers(id object)
{
	printf("%s %s %s %s\n", [object first], [object second],
	       [object hidden], [object name]);
}

static void change_methods(id leaf)
{
	Method first = class_getInstanceMethod(CLASS(Base), @selector(first));
	Method second = class_getInstanceMethod(CLASS(Base), @selector(second));
	IMP old = method_getImplementation(first);

	method_exchangeImplementations(first, second);
	show_answers(leaf);
	show(method_getImplementation(second) == old);
	method_exchangeImplementations(first, first);
	method_exchangeImplementations(first, NULL);
	show(method_setImplementation(second, AS_IMP(replaced)) == old);
	show(!method_setImplementation(second, NULL));
	show_answers(leaf);

	show(class_addMethod(CLASS(Base), @selector(hidden), AS_IMP(added),
			     "r*@:"));
	show(class_addMethod(CLASS(Leaf), @selector(hidden), AS_IMP(added),
			     "r*@:"));
	show(class_addMethod(CLASS(Leaf), @selector(first), NULL, "r*@:"));
	show(class_addMethod(CLASS(Leaf), @selector(first), AS_IMP(added), ""));
	show(class_addMethod(META(Leaf), @selector(kind), AS_IMP(added),
			     "r*@:"));
	if (CAN_COMPARE_METACLASSES)
		show_text([Leaf kind]);
	show_answers(leaf);

	/* An inherited method is changed where it is. */
	show(!class_replaceMethod(CLASS(Leaf), @selector(name),
				  AS_IMP(replaced), "r*@:"));
	show(!class_replaceMethod(CLASS(Leaf), sel_registerName("novel"),
				  AS_IMP(replaced), "r*@:"));
	show_text(ask(leaf, sel_registerName("novel")));
	show_text([[Root new] name]);
	show_text(ask(CLASS(Root), @selector(name)));
	list_methods(CLASS(Leaf));
}

static void use_root_class(void)
{
	SEL late = sel_registerName("late");

	show_text(ask(CLASS(Leaf), @selector(side)));
	show_text([[Leaf new] side]);
	show_text(ask(CLASS(Leaf), @selector(shared)));
	show(class_getClassMethod(CLASS(Root), @selector(shared)) ==
	     class_getInstanceMethod(CLASS(Root), @selector(shared)));
	show(class_respondsToSelector(META(Leaf), @selector(isEqual:)));
	show(class_respondsToSelector(CLASS(Leaf), @selector(isEqual:)));

	show(class_addMethod(CLASS(Root), late, AS_IMP(added), "r*@:"));
	show(class_respondsToSelector(CLASS(Leaf), late));
}

int main(void)
{
	static const char *const names[] = {
		"Root",	  "Base",     "Derived",	 "Leaf",
		"Object", "Protocol", "NXConstantString"
	};
	SEL mix = @selector(mix:with:and:);
	id leaf = [Leaf new], nothing = nil;
	struct objc_super to_base = { leaf, CLASS(Base) };

	show_answers(leaf);
	show_text([Leaf kind]);
	show([leaf mix:"" with:NULL and:nil].words[3]);
	show_text([nothing first]);
	show(objc_msg_lookup_super(&to_base, @selector(first)) ==
	     class_getMethodImplementation(CLASS(Base), @selector(first)));
	show(!class_getMethodImplementation(Nil, mix));
	show(!class_getMethodImplementation(CLASS(Base), NULL));
	show(!class_getInstanceMethod(Nil, mix));
	show(!class_getClassMethod(CLASS(Base), NULL));
	show(class_respondsToSelector(Nil, mix));
	for (size_t i = 0; i < COUNT(names); i++) {
		list_methods(objc_getClass(names[i]));
		list_methods(objc_getMetaClass(names[i]));
	}
	list_methods(Nil);
	show_signature(class_getInstanceMethod(CLASS(Leaf), mix));
	show_signature(NULL);
	change_methods(leaf);
	use_root_class();
}
