// SPDX-License-Identifier: MIT
/* Every form of send that the compiler emits, to objects, super and nil. */
#include "root.h"
#include "stret.h"

struct large {
	long words[5];
};

struct integers {
	long rax, rdx;
};

struct doubles {
	double xmm0, xmm1;
};

@interface Base : Root
@end
@implementation Base
+ (id)alloc
{
	event("alloc");
	return instance(self);
}

+ (id)allocWithZone:(void *)zone
{
	event("allocWithZone:");
	return instance(self);
}

- (id)init
{
	event("init");
	return self;
}

- (id)retain
{
	event("retain");
	return self;
}

- (void)release
{
	event("release");
}

- (id)autorelease
{
	event("autorelease");
	return self;
}

+ (long)value
{
	return 10;
}

- (long)value
{
	return 1;
}

- (id)receiver
{
	return self;
}

- (struct large)large:(long)seed
{
	return (struct large){ { seed, 2, 3, (long)sel_getName(_cmd),
				 (long)self } };
}

- (struct integers)integers:(long)seed
{
	return (struct integers){ seed, -seed };
}

- (struct doubles)doubles:(double)first second:(double)second
{
	return (struct doubles){ second, first };
}

- (long double)extended:(long double)seed
{
	return seed * 2;
}

- (_Complex long double)complex
{
	return __builtin_complex(1.5L, 2.5L);
}
@end

@interface Derived : Base
@end
@implementation Derived
+ (long)value
{
	return 100 + [super value];
}

- (long)value
{
	return 100 + [super value];
}

- (id)receiver
{
	return [super receiver];
}

- (struct large)large:(long)seed
{
	return [super large:seed + 1];
}

- (long double)extended:(long double)seed
{
	return [super extended:seed] + 1;
}
@end

EMPTY_CLASS(Leaf, Derived);

/* Hidden from the optimizer, which would fold a send to a known nil. */
static Base *volatile nobody;

TEST(results_come_back_cold_and_warm)
{
	Base *object = [Base new];

	for (int warm = 0; warm < 2; warm++) {
		struct large large = [object large:7];

		CHECK_EQ(large.words[0], 7);
		CHECK_EQ(large.words[3], sel_getName(@selector(large:)));
		CHECK_EQ(large.words[4], object);
		CHECK_EQ([object integers:5].rdx, -5);
		CHECK([object doubles:1 second:2].xmm1 == 1);
		CHECK([object extended:1.25L] == 2.5L);
		CHECK([object complex] == __builtin_complex(1.5L, 2.5L));
	}
}

TEST(super_starts_above_the_method_s_class)
{
	Leaf *object = [Leaf new];

	for (int warm = 0; warm < 2; warm++) {
		CHECK_EQ([object value], 101);
		CHECK_EQ([Leaf value], 110);
		CHECK_EQ([object receiver], object);
		CHECK_EQ([object large:7].words[0], 8);
		CHECK_EQ([object large:7].words[4], object);
		CHECK([object extended:2] == 5);
	}
}

TEST(allocation_and_counting_shortcuts_reach_a_custom_root)
{
	for (int warm = 0; warm < 2; warm++) {
		Base *object = [[Leaf alloc] init];

		CHECK_EQ(object_getClass(object), [Leaf class]);
		CHECK_EQ(object_getClass([Leaf alloc]), [Leaf class]);
		CHECK_EQ(object_getClass([Leaf allocWithZone:NULL]),
			 [Leaf class]);
		CHECK_EVENTS("alloc init alloc allocWithZone:");
		CHECK_EQ([[object retain] autorelease], object);
		[object release];
		CHECK_EVENTS("retain autorelease release");
	}
}

TEST(nil_gives_zeros)
{
	CHECK_EQ([nobody value], 0);
	CHECK_EQ([nobody integers:5].rdx, 0);
	CHECK([nobody doubles:1 second:2].xmm1 == 0);
	CHECK_EQ([nobody large:7].words[0], 0);
	CHECK(![[(Class)nobody alloc] init]);
	CHECK_EVENTS("");
}

/* Through the function, so that no check of the compiler's comes first. */
TEST(nil_zeroes_all_four_result_registers)
{
	struct integers (*integers)(id, SEL, ...) = (void *)objc_msgSend;
	struct doubles (*doubles)(id, SEL, ...) = (void *)objc_msgSend;
	/* The count of vector arguments goes in rax. */
	struct integers whole = integers(nobody, @selector(value), 5L, 1.0);
	struct doubles real = doubles(nobody, @selector(value), 1.0, 2.0);

	CHECK_EQ(whole.rax, 0);
	CHECK_EQ(whole.rdx, 0);
	CHECK(real.xmm0 == 0 && real.xmm1 == 0);
}

#ifdef __aarch64__
TEST(nil_clears_four_vector_registers)
{
	struct four {
		long double parts[4];
	} (*send)(id, SEL, ...) = (void *)objc_msgSend;
	struct four result = send(nobody, @selector(value), 1.0L / 3, 2.0L / 3,
				  4.0L / 3, 5.0L / 3);

	for (size_t i = 0; i < ARRAY_SIZE(result.parts); i++)
		CHECK(result.parts[i] == 0);
}
#endif

TEST(nil_gives_long_doubles_of_zero)
{
	long double (*fpret)(id, SEL) = (void *)objc_msgSend_fpret;
	_Complex long double (*fp2ret)(id, SEL) = (void *)objc_msgSend_fp2ret;

	/* More rounds than the x87 stack is deep, to show that it balances. */
	for (int round = 0; round < 10; round++) {
		CHECK(fpret(nobody, @selector(extended:)) == 0);
		CHECK(fp2ret(nobody, @selector(complex)) == 0);
	}
}

#if HAS_STRET
TEST(nil_leaves_a_structure_alone)
{
	void (*stret)(struct large *, id, SEL) = (void *)objc_msgSend_stret;
	const struct large before = { { 1, 2, 3, 4, 5 } };
	struct large buffer = before;

	stret(&buffer, nobody, @selector(large:));
	CHECK(!memcmp(&buffer, &before, sizeof(before)));
}
#endif

TEST(answers_survive_the_growth_of_a_cache)
{
	long (*const imps[])(id, SEL) = { return_1, return_2, return_3 };
	Class cls = fresh_class([Root class]);
	id object = [fresh_class(cls) new];
	SEL selectors[600];

	for (size_t i = 0; i < ARRAY_SIZE(selectors); i++) {
		selectors[i] = numbered_selector(i);
		add_method(cls, selectors[i], imps[i % 3]);
	}
	for (size_t known = 1; known <= ARRAY_SIZE(selectors); known++)
		for (size_t i = 0; i < known; i++)
			REQUIRE(ask(object, selectors[i]) == (long)i % 3 + 1);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
