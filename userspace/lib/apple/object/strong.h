/* SPDX-License-Identifier: MIT */
/* objc_retain() and objc_release(), for the library's own hot paths. */
#ifndef KOBJC_APPLE_OBJECT_STRONG_H
#define KOBJC_APPLE_OBJECT_STRONG_H

#include "count.h"
#include "plain.h"

/* These do the whole job, for any object. */
id kobjc_retain_slowly(id obj);
void kobjc_release_slowly(id obj);

void kobjc_send_dealloc(id obj);

static inline bool kobjc_is_plain_in_heap(id obj, uint32_t methods)
{
	return kobjc_in_heap(obj) &&
	       kobjc_is_plain(kobjc_stored_isa(obj), methods);
}

static inline bool kobjc_is_uncounted(id obj)
{
	return !obj || kobjc_is_tagged(obj);
}

static inline id kobjc_retain(id obj)
{
	if (kobjc_is_uncounted(obj) ||
	    kobjc_likely(kobjc_is_plain_in_heap(obj, KOBJC_PLAIN(RETAIN)) &&
			 kobjc_count_up_biased(obj, 0)))
		return obj;
	return kobjc_retain_slowly(obj);
}

/* For @obj in the heap. Returns false if it has done nothing. */
static inline bool kobjc_release_biased(id obj)
{
	uint32_t seen =
		__atomic_load_n(&kobjc_header_of(obj)->count, __ATOMIC_RELAXED);

	if (kobjc_likely((int32_t)seen >= (int32_t)KOBJC_COUNT_ONE))
		return kobjc_replace_biased(obj, seen, seen - KOBJC_COUNT_ONE);
	if (seen & (KOBJC_COUNT_SATURATED | KOBJC_COUNT_DEALLOCATING) ||
	    !kobjc_replace_biased(obj, seen, seen | KOBJC_COUNT_DEALLOCATING))
		return false;
	kobjc_send_dealloc(obj);
	return true;
}

static inline void kobjc_release(id obj)
{
	if (kobjc_is_uncounted(obj) ||
	    kobjc_likely(kobjc_is_plain_in_heap(obj, KOBJC_PLAIN(RELEASE)) &&
			 kobjc_release_biased(obj)))
		return;
	kobjc_release_slowly(obj);
}

#endif /* KOBJC_APPLE_OBJECT_STRONG_H */
