// SPDX-License-Identifier: MIT
/* Typed selectors, and which of them are the same pointer. */

#include "root.h"

@interface Whole : Root
@end

@implementation Whole

- (int)value
{
	return 1;
}

- (void)neverSent:(double)number
{
}

- (SEL)command
{
	return _cmd;
}

@end

@interface Real : Root
@end

@implementation Real

- (double)value
{
	return 1.5;
}

@end

static void list_variants(const char *name)
{
	unsigned int count = 99;
	SEL *list = sel_copyTypedSelectorList(name, &count);
	const char *types[count + 1];

	printf("%s has %u selectors, in a list: %d\n", or_null(name), count,
	       !!list);
	for (unsigned int i = 0; i < count; i++)
		types[i] = or_null(sel_getTypeEncoding(list[i]));
	show_sorted(types, count);
	show(!list || !list[count]);
	show_text(sel_getTypeEncoding(sel_getTypedSelector(name)));
	free((void *)list);
}

static void compare(SEL a, SEL b)
{
	printf("%s %s and %s %s: equal %d, same %d\n", sel_getName(a),
	       or_null(sel_getTypeEncoding(a)), sel_getName(b),
	       or_null(sel_getTypeEncoding(b)), sel_isEqual(a, b), a == b);
}

static void compare_all(Whole *whole)
{
	char name[] = "fresh", types[] = "i16@0:8";
	SEL selectors[] = {
		NULL,
		@selector(command),
		[whole command],
		sel_getUid("command"),
		sel_registerName("command"),
		sel_registerTypedName("command", NULL),
		sel_getTypedSelector("command"),
		method_getName(class_getInstanceMethod(CLASS(Whole),
						       @selector(command))),
		sel_registerTypedName(name, types),
		sel_registerTypedName(name, "i8@0:4"),
		sel_registerTypedName(name, "Vi16@0:8"),
		sel_registerTypedName(name, "d16@0:8"),
		sel_registerName(name),
	};

	/* The runtime has copies. */
	name[0] = 'x';
	types[0] = 'x';
	for (size_t i = 0; i < COUNT(selectors); i++)
		for (size_t j = i; j < COUNT(selectors); j++)
			compare(selectors[i], selectors[j]);
}

int main(void)
{
	static const char *const names[] = { "value", "neverSent:", "command",
					     "fresh", "absent",	    NULL };
	Whole *whole = [Whole new];

	show([whole value]);
	show([(Real *)[Real new] value] * 2);
	show(!sel_registerName(NULL));
	show(!sel_registerTypedName(NULL, "v@:"));
	show(!sel_getUid(NULL));
	compare_all(whole);
	for (size_t i = 0; i < COUNT(names); i++)
		list_variants(names[i]);

	/* Types play no part in finding a method. */
	show_text(ask(whole, sel_registerTypedName("name", "d@:")));
}
