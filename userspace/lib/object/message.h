/* SPDX-License-Identifier: MIT */
/* Messages to objects of any root class, for the Objective-C files. */
#ifndef KOBJC_OBJECT_MESSAGE_H
#define KOBJC_OBJECT_MESSAGE_H

#include <objc/message.h>

#include "send/lookup.h"
#include "shadow.h"

/* objc_msgSend() as a method that returns @type and takes the other types. */
#define KOBJC_SEND(type, ...) ((type(*)(id, SEL, ##__VA_ARGS__))objc_msgSend)

/* NSObject's own methods, as compiled: a class with these overrides nothing. */
KOBJC_HIDDEN void kobjc_plain_retain(void);
KOBJC_HIDDEN void kobjc_plain_retain_weak(void);

static inline Class kobjc_isa(id obj)
{
	return (Class)__atomic_load_n((void **)obj, __ATOMIC_RELAXED);
}

/* A message with no arguments, without the detour through objc_msgSend(). */
static inline id kobjc_send(id obj, SEL sel)
{
	IMP imp = kobjc_peek_imp(kobjc_isa(obj), sel);

	if (kobjc_unlikely(!imp))
		imp = objc_msgSend;
	return ((id(*)(id, SEL))imp)(obj, sel);
}

/* Reads only the cache, so it is safe under a lock, and false while cold. */
static inline bool kobjc_has_method(id obj, SEL sel, IMP imp)
{
	const struct kobjc_table *table = __atomic_load_n(
		&kobjc_class(kobjc_isa(obj))->table, __ATOMIC_ACQUIRE);
	uintptr_t wanted = (uintptr_t)sel;

	for (uintptr_t at = wanted;; at += sizeof(struct kobjc_bucket)) {
		const struct kobjc_bucket *bucket =
			(const void *)((const char *)table->buckets +
				       (at & table->mask));
		uintptr_t found =
			__atomic_load_n(&bucket->selector, __ATOMIC_ACQUIRE);

		if (kobjc_likely(found == wanted))
			return __atomic_load_n(&bucket->imp,
					       __ATOMIC_RELAXED) ==
			       (uintptr_t)imp;
		if (!found)
			return false;
	}
}

/* The method for a message that @obj need not understand, or NULL. */
static inline IMP kobjc_optional_method(id obj, SEL sel)
{
	return kobjc_find_imp(kobjc_isa(obj), sel, KOBJC_LOOKUP_INITIALIZE);
}

#endif /* KOBJC_OBJECT_MESSAGE_H */
