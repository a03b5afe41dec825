// SPDX-License-Identifier: MIT
/* Resolvers, the forwarding hooks, and what follows when there are none. */

#include "root.h"

BOOL __objc_responds_to(id object, SEL sel);

struct big {
	long words[4];
};

@protocol Unimplemented
- (const char *)absent;
+ (const char *)absent;
- (const char *)resolved;
+ (const char *)resolved;
- (struct big)big:(long)number;
- (long)add:(long)a to:(long)b;
@end

static const char *resolved(id self, SEL sel)
{
	return "resolved";
}

static BOOL resolve(Class cls, SEL sel)
{
	printf("resolve %c[%s %s]\n", class_isMetaClass(cls) ? '+' : '-',
	       class_getName(cls), sel_getName(sel));
	return sel_isEqual(sel, @selector(resolved)) &&
	       (CAN_COMPARE_METACLASSES || !class_isMetaClass(cls)) &&
	       class_addMethod(cls, sel, AS_IMP(resolved), "r*@:");
}

@interface Resolving : Root
@end

@implementation Resolving

+ (void)initialize
{
	printf("initialize %s\n", class_getName(self));
}

+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	return resolve(self, sel);
}

+ (BOOL)resolveClassMethod:(SEL)sel
{
	return resolve(object_getClass(self), sel);
}

@end

EMPTY_CLASS(AskedIfItResponds, Resolving);
EMPTY_CLASS(AskedForInstanceMethod, Resolving);
EMPTY_CLASS(AskedForClassMethod, Resolving);
EMPTY_CLASS(AskedForImp, Resolving);

@interface Refusing : Root
@end

@implementation Refusing

- (void)doesNotRecognize:(SEL)sel
{
	printf("does not recognize %s\n", sel_getName(sel));
	exit(3);
}

@end

@interface Forwarding : Refusing
@end

@implementation Forwarding

static long add(id self, SEL sel, long a, long b)
{
	printf("add %ld to %ld\n", a, b);
	return a + b;
}

/* Only gcc has the means to pass the arguments on. */
- (void *)forward:(SEL)sel:(void *)arguments
{
	printf("forward %s\n", sel_getName(sel));
#ifndef __clang__
	if (sel_isEqual(sel, @selector(add:to:))) {
		static char result[256];

		return memcpy(result,
			      __builtin_apply((void *)add, arguments, 0), 16);
	}
#endif
	exit(add(self, sel, 2, 2));
}

@end

static const char *hooked(id self, SEL sel)
{
	return sel_getName(sel);
}

static struct big hooked_big(id self, SEL sel, long number)
{
	return (struct big){ { number, 2, 3, number } };
}

static IMP old_hook(SEL sel)
{
	printf("old hook: %s\n", sel_getName(sel));
	return AS_IMP(hooked);
}

static IMP new_hook(id receiver, SEL sel)
{
	printf("new hook: %s, %s %s\n", object_getClassName(receiver),
	       sel_getName(sel), or_null(sel_getTypeEncoding(sel)));
	return sel_isEqual(sel, @selector(big:)) ? AS_IMP(hooked_big) : NULL;
}

/* Twice, since the second answer may come from a cache. */
static void ask_without_sending(SEL sel)
{
	for (int i = 0; i < 2; i++) {
		show(class_respondsToSelector(CLASS(AskedIfItResponds), sel));
		show(class_respondsToSelector(META(AskedIfItResponds), sel));
		show(!class_getInstanceMethod(CLASS(AskedForInstanceMethod),
					      sel));
		show(!class_getInstanceMethod(META(AskedForInstanceMethod),
					      sel));
		show(!class_getClassMethod(CLASS(AskedForClassMethod), sel));
		show(!class_getClassMethod(CLASS(AskedForImp), sel));
		show(class_getMethodImplementation(CLASS(AskedForImp), sel) ==
		     AS_IMP(resolved));
		show(class_getMethodImplementation(META(AskedForImp), sel) ==
		     AS_IMP(resolved));
	}
}

int main(void)
{
	id object = [Resolving new], cls = CLASS(Resolving);
	struct objc_super above = { object, CLASS(Resolving) };

	show_ending([object absent]);
	show_ending([cls absent]);
	show_ending([object big:1]);
	show_ending([(id)[Refusing new] absent]);
	show_ending([(id)[Refusing new] big:1]);
	show_ending(show([(id)[Forwarding new] add:1 to:2]));
	show_ending([(id)[Forwarding new] big:1]);

	__objc_msg_forward = old_hook;
	show_text([object absent]);
	__objc_msg_forward2 = new_hook;
	ask_without_sending(@selector(absent));
	/* Until its first send, GCC's library misses what a resolver has added. */
	[[AskedForInstanceMethod new] name];
	ask_without_sending(@selector(resolved));
	for (int i = 0; i < 2; i++) {
		show(__objc_responds_to(object, @selector(resolved)));
		show_text([object absent]);
		show_text([cls absent]);
		show_text([object resolved]);
		show_text([cls resolved]);
		show([object big:7].words[3]);
		show(objc_msg_lookup_super(&above, @selector(absent)) ==
		     AS_IMP(hooked));
	}

	/* A failure is not remembered past a change. */
	class_addMethod(CLASS(Root), @selector(absent), AS_IMP(resolved),
			"r*@:");
	show_text([object absent]);
}
