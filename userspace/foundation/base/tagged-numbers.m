// SPDX-License-Identifier: MIT
/*
 * Linked into Base: numbers that are tagged pointers. Base has its own, for
 * libobjc2, but those can be positive, and the sends that programs carry would
 * take one for an address.
 */
#import <Foundation/Foundation.h>
#import <GNUstepBase/config.h>

enum tag { INT = 1, LONG_LONG, FLOAT, DOUBLE };

#define TAG_BITS 3
#define PAYLOAD_BITS 60
#define MANTISSA_BITS 52
/* A payload has room for 7 bits of a double's exponent, from this one on. */
#define LEAST_EXPONENT ((1023UL - 64) << (MANTISSA_BITS + 1))

/* As NSNumber.m declares them. */
@interface NSSignedIntegerNumber : NSNumber
@end

@interface NSFloatingPointNumber : NSNumber
@end

@interface NSLongLongNumber : NSSignedIntegerNumber {
	/* clang-format off */
@public
	/* clang-format on */
	long long value;
}
@end

@interface NSDoubleNumber : NSFloatingPointNumber {
	/* clang-format off */
@public
	/* clang-format on */
	double value;
}
@end

union bits {
	uint64_t word;
	double d;
	float f;
};

static id tagged(enum tag tag, uint64_t payload)
{
	return (id)(1UL << 63 | payload << TAG_BITS | tag);
}

/* Zero for an address. */
static enum tag tag_of(id obj)
{
	return (uintptr_t)obj & OBJC_SMALL_OBJECT_MASK;
}

static int64_t signed_payload(id number)
{
	return (int64_t)((uintptr_t)number << 1) >> (TAG_BITS + 1);
}

static uint64_t payload(id number)
{
	return (uintptr_t)number << 1 >> (TAG_BITS + 1);
}

/* The sign moves to the lowest bit. The two zeros keep their own exponent. */
static bool pack_double(double value, uint64_t *packed)
{
	uint64_t word =
		__builtin_rotateleft64((union bits){ .d = value }.word, 1);

	*packed = word <= 1 ? word : word - LEAST_EXPONENT;
	return word <= 1 || (*packed > 1 && !(*packed >> PAYLOAD_BITS));
}

static double unpack_double(uint64_t packed)
{
	uint64_t word = packed <= 1 ? packed : packed + LEAST_EXPONENT;

	return (union bits){ .word = __builtin_rotateright64(word, 1) }.d;
}

/* Base's header makes the methods of a number from VALUE and FORMAT. */
@interface NSTaggedInt : NSSignedIntegerNumber
@end

@implementation NSTaggedInt
#define VALUE ((int)signed_payload(self))
#define FORMAT @"%i"
#include <NSNumberMethods.h>

/* Keys and sorts mostly have two of these, and then need none of Base's sends. */
- (NSComparisonResult)compare:(NSNumber *)other
{
	if (tag_of(other) != INT)
		return [super compare:other];
	return (VALUE > signed_payload(other)) -
	       (VALUE < signed_payload(other));
}

- (BOOL)isEqual:(id)other
{
	return tag_of(other) == INT ? self == other : [super isEqual:other];
}

- (NSUInteger)hash
{
	return VALUE >= 0 ? VALUE : [super hash];
}

#undef VALUE
@end

@interface NSTaggedLongLong : NSSignedIntegerNumber
@end

@implementation NSTaggedLongLong
#define VALUE ((long long)signed_payload(self))
#define FORMAT @"%lli"
#include <NSNumberMethods.h>
#undef VALUE
@end

@interface NSTaggedFloat : NSFloatingPointNumber
@end

@implementation NSTaggedFloat
#define VALUE ((union bits){ .word = payload(self) }.f)
#define FORMAT @"%0.7g"
#include <NSNumberMethods.h>
#undef VALUE
@end

@interface NSTaggedDouble : NSFloatingPointNumber
@end

@implementation NSTaggedDouble
#define VALUE unpack_double(payload(self))
#define FORMAT @"%0.16g"
#include <NSNumberMethods.h>
#undef VALUE
@end

/* A class, without a message to it. */
#define CLASS(name)                                                        \
	({                                                                 \
		extern char name##_class[] __asm__("OBJC_CLASS_$_" #name); \
		(Class) name##_class;                                      \
	})

/* Before the constructor that runs the +load methods, which may make numbers. */
__attribute__((constructor(1))) static void register_classes(void)
{
	_objc_tagged_classes[INT] = CLASS(NSTaggedInt);
	_objc_tagged_classes[LONG_LONG] = CLASS(NSTaggedLongLong);
	_objc_tagged_classes[FLOAT] = CLASS(NSTaggedFloat);
	_objc_tagged_classes[DOUBLE] = CLASS(NSTaggedDouble);
}

/* A subclass makes its own instances. */
#define LEAVE_TO_SUBCLASS(value)                                     \
	do {                                                         \
		typeof(value) copy = value;                          \
		if (self != CLASS(NSNumber))                         \
			return [[[self alloc]                        \
				initWithBytes:&copy                  \
				     objCType:@encode(typeof(copy))] \
				autorelease];                        \
	} while (0)

/* Base's other factories and initializers all end in these four. */
@implementation NSNumber (Tagged)

+ (NSNumber *)numberWithInt:(int)value
{
	LEAVE_TO_SUBCLASS(value);
	return tagged(INT, value);
}

+ (NSNumber *)numberWithLongLong:(long long)value
{
	NSLongLongNumber *number;

	LEAVE_TO_SUBCLASS(value);
	if (value > INT_MIN && value < INT_MAX)
		return tagged(INT, value);
	if (signed_payload(tagged(LONG_LONG, value)) == value)
		return tagged(LONG_LONG, value);
	number = NSAllocateObject([NSLongLongNumber class], 0, NULL);
	number->value = value;
	return [number autorelease];
}

+ (NSNumber *)numberWithFloat:(float)value
{
	union bits bits = {};

	LEAVE_TO_SUBCLASS(value);
	bits.f = value;
	return tagged(FLOAT, bits.word);
}

+ (NSNumber *)numberWithDouble:(double)value
{
	NSDoubleNumber *number;
	uint64_t packed;

	LEAVE_TO_SUBCLASS(value);
	if (pack_double(value, &packed))
		return tagged(DOUBLE, packed);
	number = NSAllocateObject([NSDoubleNumber class], 0, NULL);
	number->value = value;
	return [number autorelease];
}

@end
