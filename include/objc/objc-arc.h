/* SPDX-License-Identifier: MIT */
/*
 * The memory-management calls that clang emits, and the counting functions
 * that a root class is built from. All accept nil, except the _objc_root ones.
 * They are for code compiled without ARC.
 */
#ifndef _OBJC_OBJC_ARC_H_
#define _OBJC_OBJC_ARC_H_

#include <stdint.h>

#include <objc/runtime.h>

/* The "Runtime support" section of clang's ARC specification defines these. */
OBJC_EXPORT id objc_retain(id obj);
OBJC_EXPORT void objc_release(id obj);
OBJC_EXPORT id objc_autorelease(id obj);
OBJC_EXPORT id objc_retainAutorelease(id obj);
OBJC_EXPORT id objc_retainBlock(id block);
OBJC_EXPORT void objc_storeStrong(id *location, id obj);

OBJC_EXPORT void *objc_autoreleasePoolPush(void);
OBJC_EXPORT void objc_autoreleasePoolPop(void *pool);

OBJC_EXPORT id objc_autoreleaseReturnValue(id obj);
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id obj);
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id obj);
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id obj);

OBJC_EXPORT id objc_initWeak(id *location, id obj);
OBJC_EXPORT id objc_loadWeakRetained(id *location);
OBJC_EXPORT void objc_copyWeak(id *to, id *from);
OBJC_EXPORT void objc_moveWeak(id *to, id *from);
OBJC_EXPORT void objc_destroyWeak(id *location);

/* Other names for objc_initWeak() and objc_storeWeak(), which also store nil. */
OBJC_EXPORT id objc_initWeakOrNil(id *location, id obj);
OBJC_EXPORT id objc_storeWeakOrNil(id *location, id obj);

/* Each is the message, or the two messages, in its name. */
OBJC_EXPORT id objc_alloc(Class cls);
OBJC_EXPORT id objc_allocWithZone(Class cls);
OBJC_EXPORT id objc_alloc_init(Class cls);
OBJC_EXPORT id objc_opt_new(Class cls);
OBJC_EXPORT id objc_opt_self(id obj);
OBJC_EXPORT Class objc_opt_class(id obj);
OBJC_EXPORT BOOL objc_opt_isKindOfClass(id obj, Class cls);
OBJC_EXPORT BOOL objc_opt_respondsToSelector(id obj, SEL sel);

/* Synthesized accessors. @copy is 0 to retain, 1 to copy, 2 to mutableCopy. */
OBJC_EXPORT id objc_getProperty(id obj, SEL sel, ptrdiff_t offset, BOOL atomic);
OBJC_EXPORT void objc_setProperty(id obj, SEL sel, ptrdiff_t offset, id value,
				  BOOL atomic, signed char copy);
OBJC_EXPORT void objc_setProperty_atomic(id obj, SEL sel, id value,
					 ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic(id obj, SEL sel, id value,
					    ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_atomic_copy(id obj, SEL sel, id value,
					      ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic_copy(id obj, SEL sel, id value,
						 ptrdiff_t offset);
OBJC_EXPORT void objc_copyStruct(void *to, const void *from, ptrdiff_t size,
				 BOOL atomic, BOOL has_strong);
OBJC_EXPORT void objc_copyCppObjectAtomic(void *to, const void *from,
					  void (*copy)(void *, const void *));

/* NSObject's +alloc, +allocWithZone:, -init, -dealloc and -hash. */
struct _NSZone;
OBJC_EXPORT id _objc_rootAlloc(Class cls);
OBJC_EXPORT id _objc_rootAllocWithZone(Class cls, struct _NSZone *zone);
OBJC_EXPORT id _objc_rootInit(id obj);
OBJC_EXPORT void _objc_rootDealloc(id obj);
OBJC_EXPORT uintptr_t _objc_rootHash(id obj);

/*
 * NSObject's counting, for any root class. A count starts at one, and
 * objc_destructInstance() or object_dispose() must end the object's life.
 */
OBJC_EXPORT id _objc_rootRetain(id obj);
OBJC_EXPORT id _objc_rootAutorelease(id obj);
OBJC_EXPORT uintptr_t _objc_rootRetainCount(id obj);

/* Sends -dealloc for the last reference. */
OBJC_EXPORT void _objc_rootRelease(id obj);

/* Leaves -dealloc to the caller, who gets true once. */
OBJC_EXPORT bool _objc_rootReleaseWasZero(id obj);

/* Retains @obj, unless its last reference has gone. */
OBJC_EXPORT bool _objc_rootTryRetain(id obj);
OBJC_EXPORT bool _objc_rootIsDeallocating(id obj);

#endif /* _OBJC_OBJC_ARC_H_ */
