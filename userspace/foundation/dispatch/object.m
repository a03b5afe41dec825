// SPDX-License-Identifier: MIT
/*
 * Linked into libdispatch, this makes its objects Objective-C objects, as they
 * are on a Mac, so that ARC and collections can hold them. An object's first
 * word points to its vtable, and each vtable is made into a class.
 */
#include <objc/NSObject.h>
#include <objc/objc-arc.h>

/* As os/object_private.h in this folder lays it out. */
struct vtable {
	void *objc_class[5];
	void (*last_release)(id object);
};

/* Private to libdispatch. */
id _os_object_retain(id object);
void _os_object_release(id object);
unsigned long _os_object_retain_count(id object);
bool _os_object_retain_weak(id object);
bool _os_object_allows_weak_reference(id object);
void _dispatch_xref_dispose(id object);
extern void *(*_dispatch_begin_NSAutoReleasePool)(void);
extern void (*_dispatch_end_NSAutoReleasePool)(void *pool);

/* The kinds of object that a program can get hold of. */
#define FOR_EACH_KIND(APPLY)    \
	APPLY(data)             \
	APPLY(group)            \
	APPLY(io)               \
	APPLY(queue_attr)       \
	APPLY(queue_concurrent) \
	APPLY(queue_global)     \
	APPLY(queue_main)       \
	APPLY(queue_serial)     \
	APPLY(semaphore)        \
	APPLY(source)

#define DECLARE(kind) extern struct vtable __OS_dispatch_##kind##_vtable;
#define DESCRIBE(kind) { "OS_dispatch_" #kind, &__OS_dispatch_##kind##_vtable },

FOR_EACH_KIND(DECLARE)

static struct {
	const char *name;
	struct vtable *vtable;
	void *metaclass[5];
} kinds[] = { FOR_EACH_KIND(DESCRIBE) };

/* Weak references and associations end with the program's last reference. */
static void last_release(id object)
{
	objc_destructInstance(object);
	_dispatch_xref_dispose(object);
}

@interface OS_dispatch_object : NSObject
@end

@implementation OS_dispatch_object

/* Sends no message, since Foundation has yet to start. */
+ (void)load
{
	for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++) {
		objc_registerClassPair(objc_initializeClassPair(
			self, kinds[i].name, (Class)kinds[i].vtable,
			(Class)kinds[i].metaclass));
		kinds[i].vtable->last_release = last_release;
	}
	_dispatch_begin_NSAutoReleasePool = objc_autoreleasePoolPush;
	_dispatch_end_NSAutoReleasePool = objc_autoreleasePoolPop;
}

- (instancetype)retain
{
	return _os_object_retain(self);
}

- (oneway void)release
{
	_os_object_release(self);
}

- (NSUInteger)retainCount
{
	return _os_object_retain_count(self);
}

- (BOOL)allowsWeakReference
{
	return _os_object_allows_weak_reference(self);
}

- (BOOL)retainWeakReference
{
	return _os_object_retain_weak(self);
}

@end
