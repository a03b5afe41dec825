// SPDX-License-Identifier: MIT
/*
 * Sending. Compiled code asks for a method and then calls it, so a lookup needs
 * no trampoline, and never returns one of the kernel's markers.
 */

#include "class.h"
#include "dispatch/probe.h"
#include "forward.h"
#include "lookup.h"
#include "selector.h"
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

static inline bool is_cached(Class cls, SEL sel, uintptr_t *imp)
{
	return __builtin_expect(kobjc_probe(kobjc_class_table(cls),
					    (uintptr_t)kobjc_selector_name(sel),
					    imp) &&
					*imp > KOBJC_FORWARD_MARKER,
				1);
}

/* A hit stays within one cache line. */
__attribute__((aligned(64))) IMP objc_msg_lookup(id receiver, SEL sel)
{
	uintptr_t imp;

	if (__builtin_expect(!receiver, 0))
		return (IMP)(void *)nil_method;
	if (is_cached(receiver->isa, sel, &imp))
		return (IMP)imp;
	return look_up_slowly(receiver, sel, receiver->isa);
}

KOBJC_EXPORT __attribute__((aligned(64))) IMP
objc_msg_lookup_super(const struct objc_super *super, SEL sel)
{
	uintptr_t imp;

	if (__builtin_expect(!super->self, 0))
		return (IMP)(void *)nil_method;
	if (is_cached(super->superclass, sel, &imp))
		return (IMP)imp;
	return look_up_slowly(NULL, sel, super->superclass);
}

KOBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL sel)
{
	uintptr_t imp;

	if (!cls || !sel)
		return NULL;
	return is_cached(cls, sel, &imp) ? (IMP)imp :
					   look_up_slowly(NULL, sel, cls);
}

KOBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL sel)
{
	uintptr_t imp;

	return cls && sel &&
	       (is_cached(cls, sel, &imp) || kobjc_find_imp(cls, sel));
}

/* Not in GCC's headers, but programs in Debian call it. */
KOBJC_EXPORT BOOL __objc_responds_to(id object, SEL sel)
{
	return class_respondsToSelector(object->isa, sel);
}
