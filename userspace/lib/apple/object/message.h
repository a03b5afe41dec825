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

/*
 * With Foundation, the class of blocks on the stack. Its -retain returns a copy,
 * where objc_retain() has to return its argument.
 */
extern KOBJC_HIDDEN Class kobjc_copied_by_retain;

/* Whether the runtime's own +[NSObject initialize] has run. */
extern KOBJC_HIDDEN bool kobjc_root_has_initialized;

/* What to call for a message, so that each caller has a jump of its own. */
static inline IMP kobjc_cached_imp(Class cls, SEL sel)
{
	uintptr_t imp;

	/* A marker may be called as a method that returns no structure. */
	return kobjc_probe(kobjc_class_table(cls), (uintptr_t)sel, &imp) ?
		       (IMP)imp :
		       objc_msgSend;
}

/* A message with no arguments. */
static inline id kobjc_send(id obj, SEL sel)
{
	return ((id(*)(id, SEL))kobjc_cached_imp(kobjc_isa(obj), sel))(obj,
								       sel);
}

/* The method for a message that @obj need not understand, or NULL. */
static inline IMP kobjc_optional_method(id obj, SEL sel)
{
	return kobjc_find_imp(kobjc_isa(obj), sel, KOBJC_LOOKUP_INITIALIZE);
}

#endif /* KOBJC_APPLE_OBJECT_MESSAGE_H */
