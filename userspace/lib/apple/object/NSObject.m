// SPDX-License-Identifier: MIT
/*
 * The root class. A class object also answers the instance methods, so a class
 * method is here only where its answer differs.
 */
#include <objc/NSObject.h>
#include <objc/objc-arc.h>

#include "apple/send/send.h"
#include "core/base/report.h"
#include "immortal.h"
#include "lifetime.h"
#include "message.h"
#include "plain.h"

bool kobjc_root_has_initialized;

#define FOR_EACH_PLAIN_METHOD(APPLY)                   \
	APPLY(RETAIN, "-", "retain")                   \
	APPLY(RELEASE, "-", "release")                 \
	APPLY(RETAIN_WEAK, "-", "retainWeakReference") \
	APPLY(TRY_RETAIN, "-", "_tryRetain")           \
	APPLY(ALLOWS_WEAK, "-", "allowsWeakReference") \
	APPLY(IS_DEALLOCATING, "-", "_isDeallocating") \
	APPLY(ALLOC, "+", "alloc")

/* C has no name for a method's function. */
#define DECLARE(which, sign, name)                                         \
	__asm__(".set plain_" #which ", \"" sign "[NSObject " name "]\""); \
	KOBJC_HIDDEN void plain_##which(void);
#define DESCRIBE(which, sign, name) \
	[KOBJC_PLAIN_##which] = { (uintptr_t)(name), (uintptr_t)plain_##which },

FOR_EACH_PLAIN_METHOD(DECLARE)

const struct kobjc_plain_method kobjc_plain_methods[KOBJC_PLAIN_COUNT] = {
	FOR_EACH_PLAIN_METHOD(DESCRIBE)
};

static BOOL inherits(Class cls, Class ancestor)
{
	while (cls && cls != ancestor)
		cls = class_getSuperclass(cls);
	return cls != Nil;
}

static BOOL conforms(Class cls, Protocol *protocol)
{
	while (cls && !class_conformsToProtocol(cls, protocol))
		cls = class_getSuperclass(cls);
	return cls != Nil;
}

/* Returns @sel. A null selector is one that nobody recognizes. */
static SEL checked(id self, SEL sel)
{
	if (!sel)
		[self doesNotRecognizeSelector:sel];
	return sel;
}

static _Noreturn void need_foundation(id self, SEL sel)
{
	kobjc_fatal("%s, sent to %s, needs a Foundation library",
		    sel_getName(sel), object_getClassName(self));
}

/* A root class need not have +allocWithZone:. */
id _objc_rootAlloc(Class cls)
{
	if (kobjc_optional_method(cls, @selector(allocWithZone:)))
		return objc_allocWithZone(cls);
	return _objc_rootAllocWithZone(cls, NULL);
}

id _objc_rootAllocWithZone(Class cls, struct _NSZone *zone)
{
	id obj = _objc_create_instance(cls, 0);

	if (!obj)
		kobjc_fatal("cannot allocate an instance of %s",
			    class_getName(cls));
	return obj;
}

id _objc_rootInit(id obj)
{
	return obj;
}

void _objc_rootDealloc(id obj)
{
	object_dispose(obj);
}

uintptr_t _objc_rootHash(id obj)
{
	return (uintptr_t)obj;
}

@implementation NSObject

/* So that a subclass's may send [super load]. */
+ (void)load
{
}

+ (void)initialize
{
	kobjc_root_has_initialized = true;
}

+ (instancetype)new
{
	return objc_alloc_init(self);
}

+ (instancetype)alloc
{
	return [self allocWithZone:NULL];
}

+ (instancetype)allocWithZone:(struct _NSZone *)zone
{
	return _objc_rootAllocWithZone(self, zone);
}

- (instancetype)init
{
	return self;
}

- (void)dealloc
{
	object_dispose(self);
}

+ (void)dealloc
{
}

- (instancetype)retain
{
	return _objc_rootRetain(self);
}

- (oneway void)release
{
	_objc_rootRelease(self);
}

- (instancetype)autorelease
{
	return _objc_rootAutorelease(self);
}

- (NSUInteger)retainCount
{
	return _objc_rootRetainCount(self);
}

- (BOOL)allowsWeakReference
{
	return ![self _isDeallocating];
}

- (BOOL)retainWeakReference
{
	return [self _tryRetain];
}

- (BOOL)_isDeallocating
{
	return _objc_rootIsDeallocating(self);
}

- (BOOL)_tryRetain
{
	return _objc_rootTryRetain(self);
}

KOBJC_IMMORTAL(+)

- (struct _NSZone *)zone
{
	return NULL;
}

- (id)copy
{
	return [(id)self copyWithZone:NULL];
}

- (id)mutableCopy
{
	return [(id)self mutableCopyWithZone:NULL];
}

+ (id)copyWithZone:(struct _NSZone *)zone
{
	return self;
}

+ (id)mutableCopyWithZone:(struct _NSZone *)zone
{
	return self;
}

- (instancetype)self
{
	return self;
}

- (Class)class
{
	return kobjc_isa(self);
}

+ (Class)class
{
	return self;
}

- (Class)superclass
{
	return class_getSuperclass([self class]);
}

+ (Class)superclass
{
	return class_getSuperclass(self);
}

- (BOOL)isEqual:(id)object
{
	return self == object;
}

- (NSUInteger)hash
{
	return (NSUInteger)self;
}

+ (NSUInteger)hash
{
	return (NSUInteger)self;
}

- (BOOL)isProxy
{
	return NO;
}

- (NSString *)description
{
	return nil;
}

+ (NSString *)description
{
	return nil;
}

- (NSString *)debugDescription
{
	return [self description];
}

+ (NSString *)debugDescription
{
	return [self description];
}

/* An instance is what its -class says; a class, what its metaclass is. */
- (BOOL)isKindOfClass:(Class)cls
{
	return inherits([self class], cls);
}

+ (BOOL)isKindOfClass:(Class)cls
{
	return inherits(kobjc_isa(self), cls);
}

- (BOOL)isMemberOfClass:(Class)cls
{
	return [self class] == cls;
}

+ (BOOL)isMemberOfClass:(Class)cls
{
	return kobjc_isa(self) == cls;
}

+ (BOOL)isSubclassOfClass:(Class)cls
{
	return inherits(self, cls);
}

- (BOOL)conformsToProtocol:(Protocol *)protocol
{
	return conforms([self class], protocol);
}

+ (BOOL)conformsToProtocol:(Protocol *)protocol
{
	return conforms(self, protocol);
}

- (BOOL)respondsToSelector:(SEL)sel
{
	return class_respondsToSelector([self class], sel);
}

+ (BOOL)respondsToSelector:(SEL)sel
{
	return sel && kobjc_find_imp_for(self, kobjc_isa(self), sel,
					 KOBJC_LOOKUP_RESOLVE);
}

+ (BOOL)instancesRespondToSelector:(SEL)sel
{
	return class_respondsToSelector(self, sel);
}

- (IMP)methodForSelector:(SEL)sel
{
	return kobjc_find_imp_for(self, kobjc_isa(self), checked(self, sel), KOBJC_AS_IF_A_MESSAGE) ?:
		       _objc_msgForward;
}

+ (IMP)instanceMethodForSelector:(SEL)sel
{
	return class_getMethodImplementation(self, checked(self, sel));
}

- (id)performSelector:(SEL)sel
{
	return KOBJC_SEND(id)(self, checked(self, sel));
}

- (id)performSelector:(SEL)sel withObject:(id)object
{
	return KOBJC_SEND(id, id)(self, checked(self, sel), object);
}

- (id)performSelector:(SEL)sel withObject:(id)first withObject:(id)second
{
	return KOBJC_SEND(id, id, id)(self, checked(self, sel), first, second);
}

+ (BOOL)resolveClassMethod:(SEL)sel
{
	return NO;
}

+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	return NO;
}

- (id)forwardingTargetForSelector:(SEL)sel
{
	return nil;
}

- (void)forwardInvocation:(NSInvocation *)invocation
{
	[self doesNotRecognizeSelector:KOBJC_SEND(SEL)(invocation,
						       @selector(selector))];
}

- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel
{
	need_foundation(self, _cmd);
}

+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)sel
{
	need_foundation(self, _cmd);
}

- (void)doesNotRecognizeSelector:(SEL)sel
{
	kobjc_die_unrecognized(self, sel);
}

@end
