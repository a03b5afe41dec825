/* SPDX-License-Identifier: MIT */
/*
 * The methods of NSObject whose work the library does without a send. The module
 * says in a class's table which of them a send would reach, so an override, a
 * swizzle or a trace brings the send back at once.
 */
#ifndef KOBJC_APPLE_OBJECT_PLAIN_H
#define KOBJC_APPLE_OBJECT_PLAIN_H

#include "apple/send/class.h"

enum kobjc_plain {
	KOBJC_PLAIN_RETAIN,
	KOBJC_PLAIN_RELEASE,
	KOBJC_PLAIN_RETAIN_WEAK,
	KOBJC_PLAIN_TRY_RETAIN,
	KOBJC_PLAIN_ALLOWS_WEAK,
	KOBJC_PLAIN_IS_DEALLOCATING,
	KOBJC_PLAIN_ALLOC,
	KOBJC_PLAIN_COUNT
};

#define KOBJC_PLAIN(name) (1U << KOBJC_PLAIN_##name)

extern KOBJC_HIDDEN const struct kobjc_plain_method kobjc_plain_methods[];

/* Reads only the cache, so it is safe under a lock, and false while cold. */
static inline bool kobjc_is_plain(Class cls, uint32_t methods)
{
	return (__atomic_load_n(&kobjc_class_table(cls)->plain,
				__ATOMIC_ACQUIRE) &
		methods) == methods;
}

#endif /* KOBJC_APPLE_OBJECT_PLAIN_H */
