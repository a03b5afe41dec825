// SPDX-License-Identifier: MIT
/* Counts and pools, for NSAutoreleasePool and NSDecrementExtraRefCountWasZero(). */
#include <objc/objc-arc.h>
#include <objc/objc-gnustep.h>

#include "apple/object/pool.h"

BOOL _objc_release_was_zero(id obj)
{
	return _objc_rootReleaseWasZero(obj);
}

id _objc_add_to_pool(id obj)
{
	return obj ? _objc_rootAutorelease(obj) : nil;
}

void *_objc_pool_mark(void)
{
	return (void *)kobjc_pool_depth();
}

void _objc_pool_drain_to(void *mark)
{
	kobjc_pool_drain_to((size_t)mark);
}

unsigned long objc_arc_autorelease_count_np(void)
{
	return kobjc_pool_count(nil);
}

unsigned long objc_arc_autorelease_count_for_object_np(id obj)
{
	return obj ? kobjc_pool_count(obj) : 0;
}
