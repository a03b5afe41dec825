/* SPDX-License-Identifier: MIT */
/* What libkobjc exports for GNUstep Base: see lib/apple/gnustep/. */
#ifndef _OBJC_OBJC_GNUSTEP_H_
#define _OBJC_OBJC_GNUSTEP_H_

#include <objc/message.h>

/*
 * Called once, from the +load of Base's NSObject. @mutated is for
 * objc_setEnumerationMutationHandler().
 */
OBJC_EXPORT void _objc_start_foundation(Class string_class,
					void (*mutated)(id collection));

/* Returns a function that delivers a message as an NSInvocation, or throws. */
OBJC_EXPORT IMP (*__objc_msg_forward2)(id receiver, SEL sel);

/*
 * For a message whose receiver gives no signature. If every method of this name
 * has the same types, the first returns 1 and stores them in @types, and until
 * this thread forwards another message the second returns them too.
 */
OBJC_EXPORT unsigned int sel_copyTypes_np(const char *name, const char **types,
					  unsigned int count);
OBJC_EXPORT const char *sel_getType_np(SEL sel);

/* Is told of each class of an image, before the image's +load methods run. */
OBJC_EXPORT void (*_objc_load_callback)(Class cls, Category category);

/* The function that the message would run. It is never NULL. */
OBJC_EXPORT IMP objc_msg_lookup(id receiver, SEL sel);
OBJC_EXPORT IMP objc_msg_lookup_super(struct objc_super *to, SEL sel);

/* Moves whenever a search for a method may have a new answer. */
OBJC_EXPORT uint64_t _objc_method_generation(void);

/* ivar_getTypeEncoding(), with no names inside a structure, union or array. */
OBJC_EXPORT const char *_objc_ivar_types_without_names(Ivar ivar);

/* Gives the method to @obj, and to the others of its class that have any. */
OBJC_EXPORT BOOL object_addMethod_np(id obj, SEL sel, IMP imp,
				     const char *types);
OBJC_EXPORT IMP object_replaceMethod_np(id obj, SEL sel, IMP imp,
					const char *types);

/* class_createInstance(), for an object that only object_dispose() may free. */
OBJC_EXPORT id _objc_create_instance(Class cls, size_t extra_bytes);

/* The class of a negative pointer whose low three bits are not all zero. */
OBJC_EXPORT Class _objc_tagged_classes[8];

/* _objc_rootReleaseWasZero(), with the type that Base gives it. */
OBJC_EXPORT BOOL _objc_release_was_zero(id obj);

/* The pools of this thread. A mark can be drained to any number of times. */
OBJC_EXPORT id _objc_add_to_pool(id obj);
OBJC_EXPORT void *_objc_pool_mark(void);
OBJC_EXPORT void _objc_pool_drain_to(void *mark);
OBJC_EXPORT unsigned long objc_arc_autorelease_count_np(void);
OBJC_EXPORT unsigned long objc_arc_autorelease_count_for_object_np(id obj);

#endif /* _OBJC_OBJC_GNUSTEP_H_ */
