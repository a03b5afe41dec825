// SPDX-License-Identifier: MIT
/* What the compiler's own code expects: results from nil, sizes, and copies. */

#include <complex.h>
#include <fenv.h>

#include "../runtime/check.h"
#include "root.h"

void objc_setProperty(id self, SEL sel, ptrdiff_t offset, id value, BOOL atomic,
		      BOOL copy);

struct range {
	long at, length;
};

struct point {
	double x, y;
};

struct wide {
	long double value;
};

@interface Shape : Root {
      @public
	id slot;
}
- (double)scaledBy:(double)factor;
- (struct range)rangeFrom:(long)at;
- (struct point)movedBy:(struct point)step;
- (long double)area;
- (_Complex long double)root;
- (struct wide)width;
@end

@interface Text : Root
@end

@implementation Text

- (id)mutableCopyWithZone:(void *)zone
{
	return CLASS(Text);
}

- (void)add:(__int128)amount count:(int)count
{
}

@end

TEST(a_message_to_nil_gives_zero_in_every_register)
{
	Shape *volatile none = nil;
	struct range range = [none rangeFrom:7];
	struct point point = [none movedBy:(struct point){ 3, 4 }];

	feclearexcept(FE_INVALID);
	CHECK(!range.at && !range.length);
	CHECK(point.x == 0 && point.y == 0);
	/* More often than the x87 stack is deep. */
	for (int i = 0; i < 10; i++) {
		CHECK([none scaledBy:2.5] == 0);
		CHECK([none area] == 0);
		CHECK([none root] == 0);
		CHECK([none width].value == 0);
	}
	CHECK(!fetestexcept(FE_INVALID));
}

#define CHECK_LAYOUT(...)                                                      \
	do {                                                                   \
		typedef __VA_ARGS__ type;                                      \
		CHECK_EQ(objc_sizeof_type(@encode(type)), sizeof(type));       \
		CHECK_EQ(objc_alignof_type(@encode(type)), __alignof__(type)); \
	} while (0)

TEST(sizes_are_the_compilers)
{
	CHECK_LAYOUT(struct {
		char kind;
		unsigned __int128 number;
	});
	CHECK_LAYOUT(struct {
		char a;
		int : 0;
		char b;
	});
	CHECK_LAYOUT(struct {
		short a : 3;
		long : 0;
	});
	CHECK_LAYOUT(struct {
		char a;
		unsigned int : 0;
		short b : 2;
	});
	CHECK_LAYOUT(union {
		int a : 3;
		long : 0;
	});
#ifdef __clang__
	CHECK_LAYOUT(struct {
		char a;
		_Atomic(long) b;
	});
#endif
	CHECK_EQ(objc_sizeof_type("{holder=@?c}"), 16);
	CHECK_STR(objc_skip_argspec("@?16i24"), "i24");
	CHECK_EQ(method_getNumberOfArguments(class_getInstanceMethod(
			 CLASS(Text), @selector(add:count:))),
		 4);
}

TEST(a_setter_can_make_a_mutable_copy)
{
	struct {
		Class isa;
		id slot;
	} holder = { CLASS(Root), nil };

	objc_setProperty((id)&holder, NULL, sizeof(Class), [Text new], YES, 2);
	CHECK(holder.slot == (id)CLASS(Text));
}

static volatile int zero, one = 1;

__attribute__((noinline)) static void throw_if(int yes)
{
	if (yes)
		@throw [Root new];
}

__attribute__((noinline)) static int catch_some(int site)
{
	int result = 0;

	throw_if(site == 1);
	if (one) {
		@try {
			throw_if(site == 2);
		} @catch (Root *caught) {
			result += 10;
		}
	}
	if (!zero)
		throw_if(site == 3);
	for (int i = 0; i < one; i++) {
		@try {
			throw_if(site == 4);
		} @catch (id caught) {
			result += 100;
		}
		throw_if(site == 5);
	}
	return result;
}

/* clang gives each basic block of this file a section, and so a table, of its own. */
TEST(a_throw_passes_a_call_site_without_a_landing_pad)
{
	for (int site = 1; site <= 5; site++) {
		@try {
			event("%d", catch_some(site));
		} @catch (id caught) {
			event("outer");
		}
	}
	CHECK_EVENTS("outer 10 outer 100 outer");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
