// SPDX-License-Identifier: MIT
/* Misuses a freed object in the way that its argument names. Built for each ABI. */
#include <objc/runtime.h>
#include <stdio.h>
#include <string.h>

#include "root.h"

#ifdef __BLOCKS__
#include <Block.h>
#include <objc/objc-arc.h>
#endif

struct box {
	long width, height, depth;
};

@interface Ticket : Root {
	int number;
}
@end

@implementation Ticket
- (int)number
{
	return number;
}

- (struct box)box
{
	return (struct box){ number, 0, 0 };
}
@end

@interface Gate : Root
@end

@implementation Gate
- (int)check:(Ticket *)ticket
{
	return [ticket number] + 1;
}
@end

static void discard(id object)
{
	printf("%p\n", (void *)object);
	fflush(stdout);
	[object release];
}

#ifdef __BLOCKS__
static void misuse_with_libkobjc(const char *how, id freed)
{
	id weak;

	if (!strcmp(how, "weak"))
		objc_initWeak(&weak, freed);
	if (!strcmp(how, "block")) {
		id block = (id)Block_copy(^{
			puts(how);
		});

		discard(block);
		[block hash];
	}
}
#endif

#ifdef GNUSTEP
static void misuse_with_gnustep(const char *how)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	NSMutableArray *array = [NSMutableArray arrayWithObject:@"one"];

	if (!strcmp(how, "pool"))
		discard(array);
	if (!strcmp(how, "range"))
		[array objectAtIndex:1];
	[pool release];
}
#endif

int main(int argc, char **argv)
{
	Ticket *ticket = [[Ticket alloc] init];
	Gate *gate = [[Gate alloc] init];
	const char *how = argv[argc - 1];

	/* The sends below find their methods cached. */
	[gate check:ticket];
	[ticket box];
	discard(ticket);

	if (!strcmp(how, "send"))
		[gate check:ticket];
	if (!strcmp(how, "stret"))
		[ticket box];
	if (!strcmp(how, "release"))
		[ticket release];
	if (!strcmp(how, "dispose"))
		object_dispose(ticket);
	if (!strcmp(how, "class"))
		[object_getClass(ticket) alloc];
	if (!strcmp(how, "wild"))
		[gate check:(Ticket *)(size_t)argc];
#ifdef __BLOCKS__
	misuse_with_libkobjc(how, ticket);
#endif
#ifdef GNUSTEP
	misuse_with_gnustep(how);
#endif
	[gate release];
	return 0;
}
