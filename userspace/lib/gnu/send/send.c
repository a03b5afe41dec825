// SPDX-License-Identifier: MIT
/*
 * Sending. Compiled code asks for a method and then calls it, so a lookup needs
 * no trampoline, and never returns one of the kernel's markers.
 */

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "common/encoding/encoding.h"
#include "forward.h"
#include "gnu/class/class.h"
#include "lookup.h"

struct objc_super {
	id self;
	Class superclass;
};

static_assert(CLASS_CACHE == offsetof(struct objc_class, cache), "");
static_assert(TABLE_SELECTOR ==
		      offsetof(struct kobjc_table, buckets[0].selector),
	      "");
static_assert(TABLE_IMP == offsetof(struct kobjc_table, buckets[0].imp), "");
static_assert(TABLE_MASK == offsetof(struct kobjc_table, mask), "");
static_assert(sizeof(struct kobjc_bucket) == BUCKET_SIZE, "");
static_assert(SUPER_SELF == offsetof(struct objc_super, self), "");
static_assert(SUPER_CLASS == offsetof(struct objc_super, superclass), "");

/* In trampoline.S. It clears the registers in which a result can be returned. */
id nil_method(id self, SEL sel, ...);

/* On x86-64 these results go on the x87 stack, where no other may leave one. */
static long double nil_long_double(void)
{
	return 0;
}

static _Complex long double nil_complex_long_double(void)
{
	return 0;
}

static IMP method_of_nil(SEL sel)
{
	const char *type = sel && sel->types ? sel->types : "";

	if (*type == '@' || *type == 'v')
		return nil_method;

	type = objc_skip_type_qualifiers(type);
	if (!strncmp(type, "jD", 2))
		return (IMP)(void *)nil_complex_long_double;
	/* A structure that holds nothing but one long double is returned as that. */
	while (*type == '{' || (!strncmp(type, "[1", 2) && !isdigit(type[2])))
		type = *type == '[' ? type + 2 : (strchr(type, '=') ?: "=") + 1;
	if (*type == 'D' &&
	    strchr(KOBJC_DIGITS "@", type[1 + strspn(type + 1, "}]")]))
		return (IMP)(void *)nil_long_double;
	return nil_method;
}

/* @receiver is for the forwarding hook, which may be told none. */
__attribute__((noinline)) static IMP look_up_slowly(id receiver, SEL sel,
						    Class cls, bool to_send)
{
	IMP imp = to_send ? kobjc_find_imp_to_send(cls, sel) :
			    kobjc_find_imp(cls, sel);

	if (!imp && kobjc_resolve(receiver, cls, sel))
		imp = kobjc_find_imp(cls, sel);
	/* Each +initialize that the message has waited for. */
	for (; kobjc_has_tsan() && cls; cls = cls->superclass)
		kobjc_happens_after(cls);
	return imp ?: kobjc_forwarding_method(receiver, sel);
}

/* These two take over from probe.S. */
IMP kobjc_msg_lookup(id receiver, SEL sel)
{
	if (!receiver)
		return method_of_nil(sel);
	return look_up_slowly(receiver, sel, receiver->isa, true);
}

IMP kobjc_msg_lookup_super(const struct objc_super *super, SEL sel)
{
	if (!super->self)
		return method_of_nil(sel);
	return look_up_slowly(NULL, sel, super->superclass, true);
}

KOBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL sel)
{
	uintptr_t imp;

	if (!cls || !sel)
		return NULL;
	imp = kobjc_cached_imp(cls, sel);
	return imp > KOBJC_FORWARD_MARKER ?
		       (IMP)imp :
		       look_up_slowly(NULL, sel, cls, false);
}

__attribute__((noinline)) static BOOL responds_slowly(Class cls, SEL sel)
{
	return !!kobjc_find_imp(cls, sel);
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
