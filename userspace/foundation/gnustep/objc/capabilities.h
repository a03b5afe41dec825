/* SPDX-License-Identifier: MIT */
/*
 * GNUstep is written for libobjc2, and includes this header wherever it uses
 * that runtime's extensions. Here they are put in terms of libkobjc.
 */
#ifndef _OBJC_CAPABILITIES_H_
#define _OBJC_CAPABILITIES_H_

#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/objc-gnustep.h>
#include <objc/slot.h>

#define OBJC_CAP_ARC 1
#define OBJC_ARC_AUTORELEASE_DEBUG 1
/* No pointer is tagged. */
#define OBJC_SMALL_OBJECT_MASK 0

/* Selectors have no types. */
static inline SEL sel_registerTypedName_np(const char *name, const char *types)
{
	return sel_registerName(name);
}

static inline const char *sel_getType_np(SEL sel)
{
	return NULL;
}

static inline unsigned int sel_copyTypes_np(const char *name,
					    const char **types,
					    unsigned int count)
{
	return 0;
}

#ifdef KOBJC_BUILDING_BASE

/* Base declares these itself. */
#define objc_retain_fast_np _objc_rootRetain
#define objc_release_fast_np _objc_rootRelease
#define objc_release_fast_no_destroy_np _objc_release_was_zero
#define object_getRetainCount_np _objc_rootRetainCount

/* Weak references read as nil from the last release on. */
static inline BOOL objc_delete_weak_refs(id obj)
{
	return YES;
}

/*
 * Only NSAutoreleasePool calls these. It is what -autorelease arrives at, and
 * -emptyPool pops the same pool any number of times.
 */
#define objc_autorelease _objc_add_to_pool
#define objc_autoreleasePoolPush _objc_pool_mark
#define objc_autoreleasePoolPop _objc_pool_drain_to

/* It would win or lose against the runtime's by the order of linking. */
#define objc_enumerationMutation GSRaiseEnumerationMutation
OBJC_EXTERN void GSRaiseEnumerationMutation(id collection);

/* Base calls this from +[NSObject load]. */
static inline BOOL objc_create_block_classes_as_subclasses_of(Class root)
{
	_objc_start_foundation(objc_getClass("NSConstantString"),
			       GSRaiseEnumerationMutation);
	return YES;
}

#endif /* KOBJC_BUILDING_BASE */
#endif /* _OBJC_CAPABILITIES_H_ */
