// SPDX-License-Identifier: MIT
/* What compiled code calls for accessors and for fast enumeration. */

#include "root.h"

struct pair {
	long a, b, c;
};

@interface Value : Root
@end

@implementation Value

static id note(id self, SEL sel)
{
	printf("%s %s\n", sel_getName(sel), object_getClassName(self));
	return self;
}

- (id)retain
{
	return note(self, _cmd);
}

- (void)release
{
	note(self, _cmd);
}

- (id)autorelease
{
	return note(self, _cmd);
}

- (id)copyWithZone:(void *)zone
{
	show(zone);
	note(self, _cmd);
	return [Value new];
}

@end

EMPTY_CLASS(Other, Value);

@interface Holder : Root {
	id retained, copied, quick;
	struct pair pair;
}
@property (retain) id retained;
@property (copy) id copied;
@property (nonatomic, retain) id quick;
@property struct pair pair;
@end

@implementation Holder
@synthesize retained, copied, quick, pair;
@end

struct enumeration {
	unsigned long state;
	id *items;
	unsigned long *mutations;
	unsigned long extra[5];
};

static unsigned long mutations;

@interface Collection : Root
@end

@implementation Collection

- (unsigned long)countByEnumeratingWithState:(void *)opaque
				     objects:(id *)buffer
				       count:(unsigned long)room
{
	struct enumeration *enumeration = opaque;

	buffer[0] = [Value new];
	buffer[1] = [Other new];
	enumeration->items = buffer;
	enumeration->mutations = &mutations;
	return enumeration->state++ ? 0 : 2;
}

@end

static void enumerate(unsigned long changes)
{
	for (id each in [Collection new]) {
		puts(object_getClassName(each));
		mutations += changes;
	}
}

static void note_mutation(id collection)
{
	printf("mutated %s\n", object_getClassName(collection));
}

int main(void)
{
	id values[] = { [Value new], [Other new], nil };
	Holder *holder = [Holder new];

	/* Each value is set twice running. */
	for (size_t i = 0; i < 2 * COUNT(values); i++) {
		id value = values[i / 2];

		holder.retained = value;
		show(holder.retained == value);
		holder.copied = value;
		show(holder.copied == value);
		holder.quick = value;
		show(holder.quick == value);
	}
	holder.pair = (struct pair){ 1, 2, 3 };
	show(holder.pair.c);

	enumerate(0);
	show_ending(enumerate(1));
	objc_setEnumerationMutationHandler(note_mutation);
	show_ending(enumerate(1));
}
