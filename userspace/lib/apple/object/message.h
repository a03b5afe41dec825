/* SPDX-License-Identifier: MIT */
/* Messages to objects of any root class, for the Objective-C files. */
#ifndef KOBJC_APPLE_OBJECT_MESSAGE_H
#define KOBJC_APPLE_OBJECT_MESSAGE_H

#include <objc/message.h>

#include "apple/send/class.h"
#include "apple/send/lookup.h"
#include "core/dispatch/probe.h"
#include "core/sidetable/sidetable.h"

/* objc_msgSend() as a method that returns @type and takes the other types. */
#define KOBJC_SEND(type, ...) ((type(*)(id, SEL, ##__VA_ARGS__))objc_msgSend)

/* NSObject's own methods, as compiled: a class with these overrides nothing. */
extern KOBJC_HIDDEN IMP kobjc_plain_retain, kobjc_plain_retain_weak,
	kobjc_plain_try_retain;

/*
 * With Foundation, the class of blocks on the stack. Its -retain returns a copy,
 * where objc_retain() has to return its argument.
 */
extern KOBJC_HIDDEN Class kobjc_copied_by_retain;

/* Whether the runtime's own +[NSObject initialize] has run. */
extern KOBJC_HIDDEN bool kobjc_root_has_initialized;

static inline Class kobjc_isa(id obj)
{
	return (Class)__atomic_load_n((void **)obj, __ATOMIC_RELAXED);
}

/* A message with no arguments, without going through objc_msgSend(). */
static inline id kobjc_send(id obj, SEL sel)
{
	uintptr_t imp;

	/* A marker may be called as a method that returns no structure. */
	if (!kobjc_probe(kobjc_class_table(kobjc_isa(obj)), (uintptr_t)sel,
			 &imp))
		imp = (uintptr_t)objc_msgSend;
	return ((id(*)(id, SEL))imp)(obj, sel);
}

/* Reads only the cache, so it is safe under a lock, and false while cold. */
static inline bool kobjc_has_method(id obj, SEL sel, IMP imp)
{
	uintptr_t cached;

	return kobjc_probe(kobjc_class_table(kobjc_isa(obj)), (uintptr_t)sel,
			   &cached) &&
	       cached == (uintptr_t)imp;
}

/* The method for a message that @obj need not understand, or NULL. */
static inline IMP kobjc_optional_method(id obj, SEL sel)
{
	return kobjc_find_imp(kobjc_isa(obj), sel, KOBJC_LOOKUP_INITIALIZE);
}

#endif /* KOBJC_APPLE_OBJECT_MESSAGE_H */
