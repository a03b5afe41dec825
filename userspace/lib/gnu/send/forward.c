// SPDX-License-Identifier: MIT
/* Choosing what to call for a message that a class has no method for. */

#include "forward.h"
#include "gnu/encoding/front-end.h"

/* A larger structure is returned in memory, whose address comes first. */
#define MAX_SIZE_IN_REGISTERS 16

KOBJC_EXPORT IMP (*__objc_msg_forward)(SEL sel);
KOBJC_EXPORT IMP (*__objc_msg_forward2)(id receiver, SEL sel);

/* In trampoline.S. */
id kobjc_forward_trampoline(id self, SEL sel, ...);
id kobjc_forward_stret_trampoline(id self, SEL sel, ...);

static bool returns_in_memory(SEL sel)
{
	const char *type = objc_skip_type_qualifiers(sel->types ?: "");

	return (*type == '{' || *type == '(') &&
	       objc_sizeof_type(type) > MAX_SIZE_IN_REGISTERS;
}

IMP kobjc_forwarding_method(id receiver, SEL sel)
{
	IMP imp = NULL;

	if (__objc_msg_forward2)
		imp = __objc_msg_forward2(receiver, sel);
	if (!imp && __objc_msg_forward)
		imp = __objc_msg_forward(sel);
	if (imp)
		return imp;
	return returns_in_memory(sel) ? kobjc_forward_stret_trampoline :
					kobjc_forward_trampoline;
}
