// SPDX-License-Identifier: MIT
/*
 * Sending. Compiled code asks for a method and then calls it, so a lookup needs
 * no trampoline, and never returns one of the kernel's markers.
 */

#include "class.h"
#include "forward.h"
#include "lookup.h"
#include "send.h"

struct objc_super {
	id self;
	Class superclass;
};

/* The first argument is nil, or else the address of a returned structure. */
KOBJC_EXPORT id nil_method(id first_argument)
{
	return first_argument;
}

/* @receiver is for the forwarding hook, which may be told none. */
__attribute__((noinline)) static IMP look_up_slowly(id receiver, SEL sel,
						    Class cls)
{
	IMP imp = kobjc_find_imp(cls, sel);

	if (!imp && kobjc_resolve(cls, sel))
		imp = kobjc_find_imp(cls, sel);
	return imp ?: kobjc_forwarding_method(receiver, sel);
}

static inline IMP look_up(id receiver, SEL sel, Class cls)
{
	uintptr_t imp = kobjc_cached_imp(cls, sel);

	if (__builtin_expect(imp > KOBJC_FORWARD_MARKER, 1))
		return (IMP)imp;
	return look_up_slowly(receiver, sel, cls);
}

/* A hit stays within one cache line. */
__attribute__((aligned(64))) IMP objc_msg_lookup(id receiver, SEL sel)
{
	if (__builtin_expect(!receiver, 0))
		return (IMP)(void *)nil_method;
	return look_up(receiver, sel, receiver->isa);
}

KOBJC_EXPORT __attribute__((aligned(64))) IMP
objc_msg_lookup_super(const struct objc_super *super, SEL sel)
{
	if (__builtin_expect(!super->self, 0))
		return (IMP)(void *)nil_method;
	return look_up(NULL, sel, super->superclass);
}

KOBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL sel)
{
	return cls && sel ? look_up(NULL, sel, cls) : NULL;
}

__attribute__((noinline)) static BOOL responds_slowly(Class cls, SEL sel)
{
	return kobjc_find_imp(cls, sel) != NULL;
}

/* GNUstep asks this for each object that it makes or frees, mostly in vain. */
KOBJC_EXPORT __attribute__((aligned(64))) BOOL
class_respondsToSelector(Class cls, SEL sel)
{
	uintptr_t imp;

	if (__builtin_expect(!cls || !sel, 0))
		return false;
	imp = kobjc_cached_imp(cls, sel);
	/* A metaclass has Object to try as well. */
	if (imp == KOBJC_FORWARD_MARKER &&
	    !kobjc_class_is(cls, KOBJC_INFO_META))
		return false;
	return imp > KOBJC_FORWARD_MARKER ? true : responds_slowly(cls, sel);
}

/* Not in GCC's headers, but programs in Debian call it. */
KOBJC_EXPORT BOOL __objc_responds_to(id object, SEL sel)
{
	return class_respondsToSelector(object->isa, sel);
}
