/* SPDX-License-Identifier: MIT */
/* The stack of autorelease pools, and returning an object past it. */
#ifndef KOBJC_APPLE_OBJECT_POOL_H
#define KOBJC_APPLE_OBJECT_POOL_H

#include <objc/objc.h>

/* objc_autoreleaseReturnValue(), as if it had been called from @caller. */
id kobjc_return_object(id obj, const void *caller);

/* How many entries this thread's pools have, and releasing all beyond so many. */
size_t kobjc_pool_depth(void);
void kobjc_pool_drain_to(size_t depth);

/* How often @obj is in this thread's pools. nil stands for any object. */
size_t kobjc_pool_count(id obj);

#endif /* KOBJC_APPLE_OBJECT_POOL_H */
