// SPDX-License-Identifier: MIT
/* The property accessors that only Apple's ABI has, and the messages that all send. */
#include "common/object/accessor.h"
#include "message.h"

id kobjc_retain_and_unlock(struct kobjc_stripe *stripe, id obj)
{
	if (obj) {
		if (!kobjc_is_plain(kobjc_isa(obj), KOBJC_PLAIN(RETAIN)))
			return kobjc_borrow_and_unlock(stripe, obj,
						       objc_retain);
		_objc_rootRetain(obj);
	}
	kobjc_unlock_stripe(stripe);
	return obj;
}

id kobjc_copy(id obj, bool is_mutable)
{
	return KOBJC_SEND(id, void *)(obj,
				      is_mutable ? @selector
					      (mutableCopyWithZone:) :
						   @selector(copyWithZone:),
				      NULL);
}

void objc_setProperty_atomic(id obj, SEL sel, id value, ptrdiff_t offset)
{
	kobjc_set_property(obj, offset, value, true, KOBJC_RETAIN);
}

void objc_setProperty_nonatomic(id obj, SEL sel, id value, ptrdiff_t offset)
{
	kobjc_set_property(obj, offset, value, false, KOBJC_RETAIN);
}

void objc_setProperty_atomic_copy(id obj, SEL sel, id value, ptrdiff_t offset)
{
	kobjc_set_property(obj, offset, value, true, KOBJC_COPY);
}

void objc_setProperty_nonatomic_copy(id obj, SEL sel, id value,
				     ptrdiff_t offset)
{
	kobjc_set_property(obj, offset, value, false, KOBJC_COPY);
}
