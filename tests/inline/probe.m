// SPDX-License-Identifier: MIT
/*
 * Which sends the inlined probe delivers by itself. The linker routes the rest
 * through wrappers, which count them. -fno-inline keeps guesses out.
 */
#include "check.h"
#include "stret.h"

#include <objc/NSObject.h>
#include <objc/message.h>

#define REPEATS 100

extern char _objc_empty_cache[];
__attribute__((visibility("hidden"))) long fallbacks;

asm(".pushsection .text\n"
#ifdef __x86_64__
    ".irp name, objc_msgSend, objc_msgSend_stret, objc_msgSendSuper2\n"
    "__wrap_\\name:\n"
    "	incq fallbacks(%rip)\n"
    "	jmp *__real_\\name@GOTPCREL(%rip)\n"
#else
    ".irp name, objc_msgSend, objc_msgSendSuper2\n"
    "__wrap_\\name:\n"
    "	adrp x16, fallbacks\n"
    "	ldr x17, [x16, :lo12:fallbacks]\n"
    "	add x17, x17, 1\n"
    "	str x17, [x16, :lo12:fallbacks]\n"
    "	b __real_\\name\n"
#endif
    "	.globl __wrap_\\name\n"
    ".endr\n"
    ".popsection");

#define CHECK_FALLBACKS(holds, count)                  \
	do {                                           \
		CHECK(holds);                          \
		fallbacks = 0;                         \
		for (int i = 0; i < REPEATS; i++)      \
			CHECK(holds);                  \
		CHECK_EQ(fallbacks, REPEATS *(count)); \
	} while (0)

struct large {
	long words[4];
};

/*
 * A class for each kind of send, with one method and no ancestor, so that no
 * other selector can take its bucket. A class's messages reach these methods.
 */
#define LONE_CLASS(name, method...)      \
	__attribute__((objc_root_class)) \
	@interface name {                \
		Class isa;               \
	}                                \
	method;                          \
	@end                             \
	@implementation name             \
	method

/* clang-format off */
LONE_CLASS(Plain, - (long)answer)
{
	return 42;
}
@end

LONE_CLASS(Changing, - (long)answer)
{
	return 1;
}
@end

LONE_CLASS(Variadic, - (double)add:(double)first, ...)
{
	va_list rest;

	va_start(rest, first);
	first += va_arg(rest, double);
	first += va_arg(rest, int);
	va_end(rest);
	return first;
}
@end

LONE_CLASS(Thrower, - (void)throw:(id)object)
{
	@throw object;
}
@end

LONE_CLASS(Structural, - (struct large)large)
{
	return (struct large){ { 1, 2, 3, 4 } };
}
@end

LONE_CLASS(Parent, - (long)answer)
{
	return 1;
}
@end

@interface Child : Parent
@end

@implementation Child
- (long)answer
{
	return [super answer] + 10;
}
@end
/* clang-format on */

static id make(const char *name)
{
	return class_createInstance(objc_getClass(name), 0);
}

TEST(a_hit_does_not_call_the_messenger)
{
	Plain *object = make("Plain");

	CHECK_FALLBACKS([object answer] == 42, 0);
}

TEST(nil_calls_the_messenger)
{
	Plain *volatile nothing = nil;

	CHECK_FALLBACKS([nothing answer] == 0, 1);
}

TEST(variadic_arguments_arrive)
{
	Variadic *object = make("Variadic");

	CHECK_FALLBACKS(([object add:1.5, 2.25, 3] == 6.75), 0);
}

static bool catches(Thrower *thrower, id thrown)
{
	@try {
		[thrower throw:thrown];
	} @catch (id caught) {
		return caught == thrown;
	}
	return false;
}

TEST(a_send_in_a_try_block_hits_and_unwinds)
{
	Thrower *thrower = make("Thrower");
	id thrown = [NSObject new];

	CHECK_FALLBACKS(catches(thrower, thrown), 0);
	[thrown release];
}

static long tail_send(id object, SEL selector)
{
	__attribute__((musttail)) return (
		(long (*)(id, SEL))objc_msgSend)(object, selector);
}

TEST(a_tail_call_hits)
{
	id object = make("Plain");

	CHECK_FALLBACKS(tail_send(object, @selector(answer)) == 42, 0);
}

static long second_answer(id self, SEL selector)
{
	return 2;
}

/* The bucket then holds the miss marker, which the probe calls as it is. */
TEST(the_next_send_sees_a_change)
{
	Changing *object = make("Changing");
	long sum = 0;

	for (int i = 0; i < 4; i++) {
		sum = 10 * sum + [object answer];
		if (i == 1)
			class_replaceMethod(object_getClass(object),
					    @selector(answer),
					    (IMP)(void *)second_answer, "q@:");
	}
	CHECK_EQ(sum, 1122);
}

static struct large other_large(id self, SEL selector)
{
	return (struct large){ { 5, 6, 7, 8 } };
}

/* A flush leaves the miss marker, which only a plain send may call. */
TEST(a_structure_in_memory_hits_and_calls_no_marker)
{
	Structural *object = make("Structural"), *stranger = make("Changing");

	CHECK_FALLBACKS([object large].words[3] == 4, 0);
	_objc_flush_caches(object_getClass(object));
	CHECK_FALLBACKS([object large].words[3] == 4, 0);
	/* On arm64 this is a plain send. */
	objc_setForwardHandler(HAS_STRET ? NULL : other_large, other_large);
	CHECK_FALLBACKS([stranger large].words[3] == 8, HAS_STRET);
}

TEST(a_send_to_super_hits_and_calls_no_miss_marker)
{
	Child *object = make("Child");

	CHECK_FALLBACKS([object answer] == 11, 0);
	_objc_flush_caches(objc_getClass("Parent"));
	CHECK_FALLBACKS([object answer] == 11, 0);
}

static SEL own_selector(id self, SEL selector)
{
	return selector;
}

/* With this stride the selectors share a bucket in a table of any size here. */
TEST(an_optimized_probe_goes_past_the_first_bucket)
{
	Class cls = objc_allocateClassPair(Nil, "Crowded", 0);
	SEL (*const send)(id, SEL) = (void *)objc_msgSend;
	enum { CROWD = 3, STRIDE = 256 };
	SEL crowd[CROWD];
	id object;

	objc_registerClassPair(cls);
	object = class_createInstance(cls, 0);
	for (int i = 0; i < CROWD * STRIDE; i++) {
		char name[16];

		snprintf(name, sizeof(name), "s%d", i);
		crowd[i / STRIDE] = sel_registerName(name);
	}
	for (int i = 0; i < CROWD; i++)
		class_addMethod(cls, crowd[i], (IMP)(void *)own_selector,
				":@:");
	for (int round = 0; round < 2; round++) {
		fallbacks = 0;
		for (int i = 0; i < CROWD; i++)
			CHECK(send(object, crowd[i]) == crowd[i]);
	}
#ifdef __OPTIMIZE__
	CHECK_EQ(fallbacks, 0);
#else
	CHECK_EQ(fallbacks, CROWD - 1);
#endif
}

static long forward(id self, SEL selector)
{
	return -1;
}

TEST(the_forward_marker_forwards)
{
	Plain *object = make("Thrower");

	objc_setForwardHandler(forward, NULL);
	for (int i = 0; i < REPEATS; i++)
		CHECK_EQ([object answer], -1);
}

/* What a library with tables of another shape would leave in every class. */
TEST(the_empty_table_always_misses)
{
	Plain *object = make("Plain");
	void **class_words = (void **)object_getClass(object);

	CHECK_FALLBACKS(
		(class_words[2] = _objc_empty_cache, [object answer] == 42), 1);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
