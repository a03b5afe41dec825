/* SPDX-License-Identifier: MIT */
/* The root class and its protocol. */
#ifndef _OBJC_NSOBJECT_H_
#define _OBJC_NSOBJECT_H_

#include <objc/NSObjCRuntime.h>
#include <objc/objc.h>

#ifdef __OBJC__

@class Protocol;

/* These are a framework's, or the program's, to define. */
@class NSConstantString, NSInvocation, NSMethodSignature, NSString;

/* Zones are accepted and ignored. */
struct _NSZone;

@protocol NSObject

@property (readonly) NSUInteger hash;
@property (readonly) Class superclass;
/* NSObject's is nil, for want of a string class. */
@property (readonly, copy) NSString *description;

- (BOOL)isEqual:(id)object;
- (Class)class;
- (instancetype)self;
- (BOOL)isProxy;

- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol *)protocol;
- (BOOL)respondsToSelector:(SEL)sel;

- (id)performSelector:(SEL)sel;
- (id)performSelector:(SEL)sel withObject:(id)object;
- (id)performSelector:(SEL)sel withObject:(id)first withObject:(id)second;

- (instancetype)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (instancetype)autorelease OBJC_ARC_UNAVAILABLE;
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;
- (struct _NSZone *)zone OBJC_ARC_UNAVAILABLE;

@optional
@property (readonly, copy) NSString *debugDescription;

@end

OBJC_ROOT_CLASS
OBJC_VISIBLE
@interface NSObject <NSObject> {
	Class isa;
}

+ (void)load;
+ (void)initialize;

+ (instancetype)new;
+ (instancetype)alloc;
+ (instancetype)allocWithZone:(struct _NSZone *)zone;
- (instancetype)init NS_DESIGNATED_INITIALIZER;
- (void)dealloc;

/* These send -copyWithZone: and -mutableCopyWithZone:, a subclass's to add. */
- (id)copy;
- (id)mutableCopy;
+ (id)copyWithZone:(struct _NSZone *)zone OBJC_ARC_UNAVAILABLE;
+ (id)mutableCopyWithZone:(struct _NSZone *)zone OBJC_ARC_UNAVAILABLE;

+ (Class)class;
+ (Class)superclass;
+ (NSUInteger)hash;
+ (NSString *)description;
+ (NSString *)debugDescription;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol *)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)sel;
+ (IMP)instanceMethodForSelector:(SEL)sel;
- (IMP)methodForSelector:(SEL)sel;

+ (BOOL)resolveClassMethod:(SEL)sel;
+ (BOOL)resolveInstanceMethod:(SEL)sel;
/* The object that gets a message which the receiver has no method for. */
- (id)forwardingTargetForSelector:(SEL)sel;
/* Aborts, naming the class and the selector. */
- (void)doesNotRecognizeSelector:(SEL)sel;

/*
 * For a Foundation library's forward handler: the runtime sends none of them.
 * The first sends -doesNotRecognizeSelector:. The others abort until that
 * library replaces them.
 */
- (void)forwardInvocation:(NSInvocation *)invocation;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel;
+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)sel;

/*
 * A class that keeps its own count overrides both, to answer NO once the
 * count has reached zero. The second retains the receiver if it answers YES.
 */
- (BOOL)allowsWeakReference;
- (BOOL)retainWeakReference;
/* NSObject's versions of those send these, which it may override instead. */
- (BOOL)_isDeallocating;
- (BOOL)_tryRetain;

@end

#endif /* __OBJC__ */
#endif /* _OBJC_NSOBJECT_H_ */
