// SPDX-License-Identifier: MIT
/*
 * Linked into Base. In GNUstep's own ABI a literal has its hash, and says whether
 * it is ASCII. In Apple's it is bare UTF-8, which Base would decode at each use.
 * So the first use notes both in the padding at the end of the object.
 */
#define _GNU_SOURCE
#import <Foundation/Foundation.h>
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

/* Base's hashes have 28 bits, and none is zero. */
#define HASH_MASK 0x0fffffffU
#define IS_ASCII 0x10000000U

struct literal {
	Class isa;
	const unsigned char *text;
	uint32_t size;
	uint32_t note;
};

/* The literals of a position-dependent executable may be read-only. */
static const void *end_of_fixed_code;

static NSUInteger (*base_hash)(struct literal *self, SEL sel);
static NSUInteger (*base_length)(struct literal *self, SEL sel);
static void (*base_get_characters)(struct literal *self, SEL sel, unichar *to,
				   NSRange range);

/* Threads that race here store the same value. */
__attribute__((noinline)) static uint32_t take_note(struct literal *literal)
{
	uint32_t note = IS_ASCII;

	if ((const void *)literal < end_of_fixed_code)
		return 0;
	for (uint32_t i = 0; i < literal->size; i++)
		if (literal->text[i] > 0x7f)
			note = 0;
	note |= base_hash(literal, @selector(hash));
	__atomic_store_n(&literal->note, note, __ATOMIC_RELAXED);
	return note;
}

static uint32_t note_of(struct literal *literal)
{
	return __atomic_load_n(&literal->note, __ATOMIC_RELAXED) ?:
		       take_note(literal);
}

static NSUInteger hash(struct literal *self, SEL sel)
{
	return (note_of(self) & HASH_MASK) ?: base_hash(self, sel);
}

static NSUInteger length(struct literal *self, SEL sel)
{
	return note_of(self) & IS_ASCII ? self->size : base_length(self, sel);
}

static void get_characters(struct literal *self, SEL sel, unichar *to,
			   NSRange range)
{
	if (!(note_of(self) & IS_ASCII) || range.location > self->size ||
	    range.length > self->size - range.location) {
		base_get_characters(self, sel, to, range);
		return;
	}
	for (NSUInteger i = 0; i < range.length; i++)
		to[i] = self->text[range.location + i];
}

/* Another thread may call @ours at once, so Base's is kept first. */
static void wrap(Class cls, SEL sel, void *ours, void *base)
{
	Method method = class_getInstanceMethod(cls, sel);

	*(IMP *)base = method_getImplementation(method);
	method_setImplementation(method, ours);
}

@implementation NSConstantString (Notes)

+ (void)load
{
	struct dl_find_object program;

	if (!_dl_find_object((void *)getauxval(AT_ENTRY), &program) &&
	    !program.dlfo_link_map->l_addr)
		end_of_fixed_code = program.dlfo_map_end;
	wrap(self, @selector(hash), hash, &base_hash);
	wrap(self, @selector(length), length, &base_length);
	wrap(self, @selector(getCharacters:range:), get_characters,
	     &base_get_characters);
}

@end
