/* SPDX-License-Identifier: MIT */
/* The setter that all synthesized properties share. */
#ifndef KOBJC_COMMON_OBJECT_ACCESSOR_H
#define KOBJC_COMMON_OBJECT_ACCESSOR_H

#include "object/front-end.h"

/* The values are those of the last argument of objc_setProperty(). */
enum kobjc_ownership { KOBJC_RETAIN, KOBJC_COPY, KOBJC_MUTABLE_COPY };

static inline void kobjc_set_property(id obj, ptrdiff_t offset, id value,
				      bool atomic,
				      enum kobjc_ownership ownership)
{
	id *slot = (id *)((char *)obj + offset), old;
	void *lock;

	value = ownership == KOBJC_RETAIN ?
			kobjc_retain(value) :
			kobjc_copy(value, ownership == KOBJC_MUTABLE_COPY);
	lock = atomic ? kobjc_lock_slot(slot) : NULL;
	old = *slot;
	__atomic_store_n((void **)slot, value, __ATOMIC_RELAXED);
	if (atomic)
		kobjc_unlock_and_release(lock, old);
	else
		kobjc_release(old);
}

#endif /* KOBJC_COMMON_OBJECT_ACCESSOR_H */
