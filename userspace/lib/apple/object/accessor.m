// SPDX-License-Identifier: MIT
/* What synthesized property accessors call. */
#include <string.h>

#include <objc/objc-arc.h>

#include "count.h"
#include "message.h"
#include "pool.h"
#include "stripe.h"

enum ownership { RETAIN, COPY, MUTABLE_COPY };

static id *slot_at(id obj, ptrdiff_t offset)
{
	return (id *)((char *)obj + offset);
}

id kobjc_retain_and_unlock(struct kobjc_stripe *stripe, id obj)
{
	if (obj) {
		if (!kobjc_has_method(obj, @selector(retain),
				      kobjc_plain_retain))
			return kobjc_borrow_and_unlock(stripe, obj,
						       objc_retain);
		kobjc_count_up(obj, 0);
	}
	kobjc_unlock_stripe(stripe);
	return obj;
}

id objc_getProperty(id obj, SEL sel, ptrdiff_t offset, BOOL atomic)
{
	id *slot = slot_at(obj, offset);
	struct kobjc_stripe *stripe;

	if (!atomic)
		return *slot;
	stripe = kobjc_lock_stripe(slot);
	return kobjc_return_object(kobjc_retain_and_unlock(stripe, *slot),
				   __builtin_return_address(0));
}

static inline id take_ownership(id value, enum ownership ownership)
{
	if (ownership == RETAIN)
		return objc_retain(value);
	return KOBJC_SEND(id, void *)(value,
				      ownership == MUTABLE_COPY ?
					      @selector(mutableCopyWithZone:) :
					      @selector(copyWithZone:),
				      NULL);
}

static inline void set_slot(id *slot, id value, bool atomic,
			    enum ownership ownership)
{
	struct kobjc_stripe *stripe;
	id old;

	value = take_ownership(value, ownership);
	stripe = atomic ? kobjc_lock_stripe(slot) : NULL;
	old = *slot;
	*slot = value;
	if (atomic)
		kobjc_unlock_and_release(stripe, old);
	else
		objc_release(old);
}

void objc_setProperty(id obj, SEL sel, ptrdiff_t offset, id value, BOOL atomic,
		      signed char copy)
{
	set_slot(slot_at(obj, offset), value, atomic, (enum ownership)copy);
}

void objc_setProperty_atomic(id obj, SEL sel, id value, ptrdiff_t offset)
{
	set_slot(slot_at(obj, offset), value, true, RETAIN);
}

void objc_setProperty_nonatomic(id obj, SEL sel, id value, ptrdiff_t offset)
{
	set_slot(slot_at(obj, offset), value, false, RETAIN);
}

void objc_setProperty_atomic_copy(id obj, SEL sel, id value, ptrdiff_t offset)
{
	set_slot(slot_at(obj, offset), value, true, COPY);
}

void objc_setProperty_nonatomic_copy(id obj, SEL sel, id value,
				     ptrdiff_t offset)
{
	set_slot(slot_at(obj, offset), value, false, COPY);
}

/* Getter and setter both call this, so either address may be the ivar. */
void objc_copyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic,
		     BOOL has_strong)
{
	if (atomic)
		kobjc_lock_stripes(to, from);
	memmove(to, from, size);
	if (atomic)
		kobjc_unlock_stripes(to, from);
}
