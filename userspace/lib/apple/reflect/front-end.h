/* SPDX-License-Identifier: MIT */
/* What common/reflect needs to know of Apple's ABI. */
#ifndef KOBJC_APPLE_REFLECT_FRONT_END_H
#define KOBJC_APPLE_REFLECT_FRONT_END_H

#include "apple/send/class.h"
#include "core/base/compiler.h"

/* Realizes @cls, so that its ivars have their final offsets. */
static inline struct kobjc_class_ro *kobjc_realized_ro(Class cls)
{
	kobjc_class_facts(cls);
	return cls->ro;
}

/* Returns how many there are. Pairs with the stores in kobjc_append_ivar(). */
static inline size_t kobjc_own_ivars(Class cls, struct objc_ivar **ivars)
{
	struct kobjc_ivar_list *list = __atomic_load_n(
		&kobjc_realized_ro(cls)->ivars, __ATOMIC_ACQUIRE);

	*ivars = list ? list->ivars : NULL;
	return list ? __atomic_load_n(&list->count, __ATOMIC_ACQUIRE) : 0;
}

#define kobjc_shows_ivars(cls) true
/* An unnamed bit field has no offset. */
#define kobjc_ivar_is_listed(ivar) ((ivar)->offset)
#define kobjc_ivar_offset(ivar) (*(ivar)->offset)

#endif /* KOBJC_APPLE_REFLECT_FRONT_END_H */
