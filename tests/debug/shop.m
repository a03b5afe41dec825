// SPDX-License-Identifier: MIT
/*
 * What the tests look at in gdb. It is built for both ABIs. A comment in capitals
 * names a line for them.
 */
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "root.h"

struct box {
	long width, height, depth;
};

/* All that po asks of a description. */
@interface Text : Root
@end

@implementation Text
- (const char *)UTF8String
{
	return "a shelf of \033things";
}
@end

@interface Item : Root {
      @public
	char grade;
	int count;
	double weight;
}
@end

@implementation Item
- (int)restock:(int)more
{
	count += more; /* ITEM_RESTOCK */
	return count;
}

- (long)after:(long)start before:(short)length
{
	return start + length;
}

- (double)weightOf:(double)copies
{
	return weight * copies;
}

- (void)complain
{
	@throw self;
}

- (struct box)box
{
	return (struct box){ count, 2, 3 }; /* ITEM_BOX */
}
@end

@interface Book : Item {
      @public
	const char *title;
	id next;
	SEL action;
	Class kind;
	unsigned int used : 1;
	int shelf : 9;
	unsigned int row : 3;
	short pages[2];
	struct box size;
}
@end

@implementation Book
+ (void)initialize
{
	[self class]; /* INITIALIZE */
}

- (id)init
{
	grade = 'B'; /* BOOK_INIT */
	count = 4217;
	weight = 1.5;
	title = "Emma";
	action = @selector(restock:);
	kind = [Item class];
	used = 1;
	shelf = -200;
	row = 5;
	pages[0] = 7;
	pages[1] = 474;
	size.depth = 9;
	return self;
}

- (int)restock:(int)more
{
	return [super restock:more]; /* BOOK_RESTOCK */
}
@end

@interface Book (Lending)
- (void)lend_to:(id)reader;
@end

@implementation Book (Lending)
- (void)lend_to:(id)reader
{
	next = reader; /* LEND */
}
@end

@interface Shelf : Root
@end

@implementation Shelf
- (id)description
{
	return [Text alloc];
}
@end

/* So many that the arena has to grow, and the last lies far into it. */
static SEL register_selectors(int count)
{
	SEL last = NULL;
	char name[256];

	for (int i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "late%0200d:", i);
		last = sel_registerName(name);
	}
	return last;
}

static void crash(const char *how)
{
	if (strcmp(how, "fork") != 0 || !fork())
		abort();
	wait(NULL);
}

int main(int argc, char **argv)
{
	Item *item, *nothing = nil;
	id shelf = [Shelf alloc];
	SEL late = register_selectors(argc > 1 ? atoi(argv[1]) : 1);
	int total;

	item = [[Book alloc] init]; /* MAKE */
	total = [item restock:0]; /* COLD */
	total += [item restock:0]; /* WARM */
	total += [nothing restock:1]; /* NIL */
	total += [item box].height; /* STRET */
	[(Book *)item lend_to:shelf]; /* CATEGORY */
	if (argc > 2) /* LOOK */
		crash(argv[2]);
	return total != 2 * 4217 + 2 || !late;
}
