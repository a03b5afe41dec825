/* SPDX-License-Identifier: MIT */
/* Returning an object through the autorelease pool, or past it. */
#ifndef KOBJC_APPLE_OBJECT_POOL_H
#define KOBJC_APPLE_OBJECT_POOL_H

#include <objc/objc.h>

/* objc_autoreleaseReturnValue(), as if it had been called from @caller. */
id kobjc_return_object(id obj, const void *caller);

#endif /* KOBJC_APPLE_OBJECT_POOL_H */
