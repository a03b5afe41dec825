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
/* Without OBJC_SMALL_OBJECT_SHIFT, Base makes no tagged pointers of its own. */
#define OBJC_SMALL_OBJECT_MASK 7

/* A name has one selector, whatever its types. */
static inline SEL sel_registerTypedName_np(const char *name, const char *types)
{
	return sel_registerName(name);
}

#ifdef KOBJC_BUILDING_BASE

/* Base declares these itself. */
#define objc_retain_fast_np _objc_rootRetain
#define objc_release_fast_np _objc_rootRelease
#define objc_release_fast_no_destroy_np _objc_release_was_zero
#define object_getRetainCount_np _objc_rootRetainCount

#define class_createInstance _objc_create_instance

/* Base calls these for each -isKindOfClass: and -dealloc. Only its tools use ARC. */
#if !__has_feature(objc_arc)
static inline Class kobjc_class_of(id obj)
{
	uintptr_t tag = (uintptr_t)obj & OBJC_SMALL_OBJECT_MASK;

	if ((intptr_t)obj < 0 && tag)
		return _objc_tagged_classes[tag];
	return obj ? *(Class *)obj : Nil;
}

static inline Class kobjc_superclass_of(Class cls)
{
	return cls ? (Class)__atomic_load_n((void **)cls + 1,
					    __ATOMIC_ACQUIRE) :
		     Nil;
}

#define object_getClass kobjc_class_of
#define class_getSuperclass kobjc_superclass_of
#endif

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

/* Base compares these with @encode(), which names no members. */
#define ivar_getTypeEncoding _objc_ivar_types_without_names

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

/*
 * NSPointerArray moves its weak variables with realloc() and overwrites them,
 * unknown to the runtime. So there each holds the address of the real one.
 */
#ifdef KOBJC_BUILDING_POINTER_ARRAY

static inline id kobjc_load_boxed(id *variable)
{
	return *variable ? objc_loadWeak((id *)*variable) : nil;
}

static inline void kobjc_store_boxed(id *variable, id obj)
{
	id *box = (id *)*variable;

	if (box)
		objc_destroyWeak(box);
	free(box);
	box = obj ? malloc(sizeof(id)) : NULL;
	if (box)
		objc_initWeak(box, obj);
	*variable = (id)box;
}

#define objc_loadWeak kobjc_load_boxed
#define objc_storeWeak kobjc_store_boxed
/* It has retained a strong member already, and will release it only once. */
#define objc_storeStrong(variable, obj) (*(variable) = (obj))

#endif /* KOBJC_BUILDING_POINTER_ARRAY */
#endif /* _OBJC_CAPABILITIES_H_ */
