// SPDX-License-Identifier: MIT
/*
 * Linked into Base, in place of its own NSCopyObject(). That copies bytes alone,
 * so it would read through a tagged pointer, and leave ARC's ivars unretained.
 */
#import <Foundation/Foundation.h>

NSObject *NSCopyObject(NSObject *obj, NSUInteger extra_bytes, NSZone *zone)
{
	id copy = object_copy(obj, extra_bytes);

	if (copy != obj)
		GSDebugAllocationAdd(object_getClass(copy), copy);
	return copy;
}
