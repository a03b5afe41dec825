/* SPDX-License-Identifier: MIT */
/* Finding a method. None of these enters the kernel when it is repeated. */
#ifndef KOBJC_SEND_LOOKUP_H
#define KOBJC_SEND_LOOKUP_H

#include <linux/kobjc.h>

#include "abi.h"

/*
 * The IMP in the first bucket that a send would try, or NULL. It can be one of
 * the kernel's markers: compare it with a known IMP, or call it as a method
 * that returns no structure in memory, and let it go no further. A result also
 * shows that the class is initialized.
 */
static inline IMP kobjc_peek_imp(Class cls, SEL sel)
{
	const struct kobjc_table *table =
		__atomic_load_n(&kobjc_class(cls)->table, __ATOMIC_ACQUIRE);
	const struct kobjc_bucket *bucket =
		(const void *)((const char *)table->buckets +
			       ((uintptr_t)sel & table->mask));

	if (__atomic_load_n(&bucket->selector, __ATOMIC_ACQUIRE) !=
	    (uintptr_t)sel)
		return NULL;
	return (IMP)__atomic_load_n(&bucket->imp, __ATOMIC_RELAXED);
}

/*
 * The method of @cls for @sel, or NULL if a send would be forwarded. @flags
 * are KOBJC_LOOKUP_INITIALIZE and KOBJC_LOOKUP_RESOLVE, which both may run the
 * program's code, or KOBJC_LOOKUP_OWN, which leaves ancestors out.
 */
IMP kobjc_find_imp(Class cls, SEL sel, uint32_t flags);

/* Asks the kernel, and does as it says until @request holds the answer. */
void kobjc_lookup(struct kobjc_lookup *request);

/* Returns once a message to @cls could be delivered by this thread. */
void kobjc_initialize(Class cls);

#endif /* KOBJC_SEND_LOOKUP_H */
