// SPDX-License-Identifier: MIT
/*
 * Linked into Base. A slot of a weak NSPointerArray holds the address of its weak
 * variable (see capabilities.h), and Base's versions of these methods would drop
 * some slots without freeing that. These move them to the end, where it does.
 */
#import <Foundation/Foundation.h>

/* The ivars of NSPointerArray.m that are needed here. Linking finds their offsets. */
@interface NSConcretePointerArray : NSPointerArray {
	NSUInteger _count;
	void **_contents;
}
@end

@implementation NSConcretePointerArray (Slots)

- (void)removePointerAtIndex:(NSUInteger)index
{
	void *slot;

	/* It raises if there is no such index. */
	[self pointerAtIndex:index];
	slot = _contents[index];
	memmove(&_contents[index], &_contents[index + 1],
		(_count - index - 1) * sizeof(slot));
	_contents[_count - 1] = slot;
	[self setCount:_count - 1];
}

- (void)compact
{
	NSUInteger kept = 0;

	for (NSUInteger i = 0; i < _count; i++) {
		void *slot = _contents[i];

		if (![self pointerAtIndex:i])
			continue;
		_contents[i] = _contents[kept];
		_contents[kept++] = slot;
	}
	[self setCount:kept];
}

@end
