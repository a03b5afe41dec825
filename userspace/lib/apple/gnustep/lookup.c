// SPDX-License-Identifier: MIT
/* Finding a method in order to call it, as GNU runtimes send every message. */
#include <objc/objc-gnustep.h>

#include "apple/send/lookup.h"
#include "core/kernel/journal.h"

static inline IMP find(id receiver, Class cls, SEL sel)
{
	/* It returns zero in every register that a result can be in. */
	if (!receiver)
		return objc_msgSend;
	return kobjc_find_imp_for(receiver, cls, sel, KOBJC_AS_A_MESSAGE) ?:
		       _objc_msgForward;
}

IMP objc_msg_lookup(id receiver, SEL sel)
{
	return find(receiver, receiver ? kobjc_isa(receiver) : Nil, sel);
}

IMP objc_msg_lookup_super(struct objc_super *to, SEL sel)
{
	return find(to->receiver, to->super_class, sel);
}

uint64_t _objc_method_generation(void)
{
	return kobjc_generation();
}
