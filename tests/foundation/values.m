// SPDX-License-Identifier: MIT
/* Tagged numbers and literal strings give what Base's own objects do. */
#include <float.h>

#include "foundation.h"

#define CASES 20000

static unsigned short seed[3] = { 4, 5, 6 };

static uint64_t random_bits(void)
{
	return (uint64_t)jrand48(seed) << 32 ^ (uint32_t)jrand48(seed);
}

static bool is_tagged(id obj)
{
	return (intptr_t)obj < 0;
}

static void check_integer(long long value)
{
	NSNumber *number = @(value);

	CHECK_EQ(number.longLongValue, value);
	CHECK(number.doubleValue == (double)value);
	CHECK_STR(number.objCType,
		  value > INT_MIN && value < INT_MAX ? "i" : "q");
	CHECK_EQ(is_tagged(number), value >= -(1LL << 59) && value < 1LL << 59);
	CHECK_EQ(strtoll(number.description.UTF8String, NULL, 10), value);
}

TEST(small_integers_compare_and_hash_as_other_numbers_do)
{
	for (int i = 0; i < CASES; i++) {
		int a = (int)jrand48(seed) >> i % 32,
		    b = (int)jrand48(seed) >> i % 32;

		CHECK_EQ([@(a) compare:@(b)], [@((double)a) compare:@(b)]);
		CHECK_EQ([@(a) isEqual:@(b)], a == b);
		CHECK([@(a) isEqual:@((double)a)] && ![@(a) isEqual:nil]);
		CHECK_EQ(@(a).hash, @((double)a).hash);
	}
}

TEST(integers)
{
	for (int shift = 0; shift < 63; shift++)
		for (int offset = -1; offset <= 1; offset++) {
			check_integer((1LL << shift) + offset);
			check_integer(-(1LL << shift) + offset);
		}
	for (int i = 0; i < CASES; i++)
		check_integer((int64_t)random_bits() >> i % 64);
	CHECK_EQ(@(ULLONG_MAX).unsignedLongLongValue, ULLONG_MAX);
	CHECK_EQ(@(INT_MIN).intValue, INT_MIN);
}

static void check_bits(uint64_t bits)
{
	union {
		uint64_t bits;
		double d;
		float f;
	} given = { bits }, kept = { bits };

	[@(given.d) getValue:&kept.d];
	CHECK_EQ(kept.bits, bits);
	[@(given.f) getValue:&kept.f];
	CHECK_EQ(kept.bits, bits);
}

TEST(every_bit_of_a_float_or_double_is_kept)
{
	for (uint64_t top = 0; top < 1 << 12; top++) {
		check_bits(top << 52);
		check_bits(top << 52 | 1);
		check_bits(top << 52 | random_bits() >> 12);
	}
	CHECK(is_tagged(@0.0) && is_tagged(@-0.1) && is_tagged(@1e18) &&
	      is_tagged(@(FLT_MAX)));
	CHECK(!is_tagged(@1e300));
	CHECK_STR(@(0.5f).objCType, "f");
}

TEST(numbers_of_all_kinds_meet)
{
	NSArray *list =
		@[@-3, @0.25f, @YES, @2.5, @(1LL << 40), @(1LL << 62), @1e300];
	NSData *archive = [NSKeyedArchiver archivedDataWithRootObject:list];

	CHECK([[list sortedArrayUsingSelector:@selector(compare:)]
		isEqual:list]);
	CHECK([[NSKeyedUnarchiver unarchiveObjectWithData:archive]
		isEqual:list]);
	CHECK([[NSUnarchiver
		unarchiveObjectWithData:[NSArchiver
						archivedDataWithRootObject:list]]
		isEqual:list]);
	CHECK_TEXT(@{@7: @"seven"}[@7.0], "seven");
	CHECK([[NSDecimalNumber numberWithInt:7]
		isKindOfClass:NSDecimalNumber.class]);
	CHECK_TEXT([@7 valueForKey:@"stringValue"], "7");
	CHECK_TEXT([@7 copyWithZone:NSCreateZone(4096, 4096, YES)], "7");
}

TEST(literals_agree_with_other_strings)
{
	for (NSString *literal in
	     @[@"", @"key", @"cl\u00e9", @"\U0001f600!", @"a\0b"]) {
		for (int use = 0; use < 2; use++) {
			NSMutableString *copy = [literal mutableCopy];
			unichar ours[4] = {}, theirs[4] = {};

			CHECK_EQ(literal.hash, copy.hash);
			CHECK_EQ(literal.length, copy.length);
			[literal getCharacters:ours
					 range:NSMakeRange(0, copy.length)];
			[copy getCharacters:theirs
				      range:NSMakeRange(0, copy.length)];
			CHECK(!memcmp(ours, theirs, sizeof(ours)));
		}
	}
	CHECK_TEXT(raised_by(^{
			   unichar characters[4];

			   [@"key" getCharacters:characters
					   range:NSMakeRange(1, 3)];
		   }),
		   "NSRangeException");
}
