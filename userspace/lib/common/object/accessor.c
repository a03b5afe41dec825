// SPDX-License-Identifier: MIT
/* What synthesized property accessors call. */

#include <string.h>

#include "accessor.h"

KOBJC_EXPORT id objc_getProperty(id obj, SEL sel, ptrdiff_t offset, BOOL atomic)
{
	id *slot = (id *)((char *)obj + offset);
	void *lock;

	(void)sel;
	if (!obj)
		return NULL;
	if (!atomic)
		return *slot;

	lock = kobjc_lock_slot(slot);
	return kobjc_return_object(kobjc_retain_and_unlock(lock, *slot),
				   __builtin_return_address(0));
}

KOBJC_EXPORT void objc_setProperty(id obj, SEL sel, ptrdiff_t offset, id value,
				   BOOL atomic, signed char ownership)
{
	id *slot = (id *)((char *)obj + offset);

	(void)sel;
	if (!obj ||
	    (KOBJC_SETTER_SKIPS_SAME_VALUE && ownership == KOBJC_RETAIN &&
	     __atomic_load_n(slot, __ATOMIC_RELAXED) == value))
		return;
	kobjc_set_property(obj, offset, value, atomic,
			   (enum kobjc_ownership)ownership);
}

/* Getter and setter both call this, so either address may be the ivar. */
KOBJC_EXPORT void objc_copyStruct(void *to, const void *from, ptrdiff_t size,
				  BOOL atomic, BOOL has_strong)
{
	(void)has_strong;
	if (atomic)
		kobjc_lock_slots(to, from);
	memmove(to, from, size);
	if (atomic)
		kobjc_unlock_slots(to, from);
}
