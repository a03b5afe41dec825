/* SPDX-License-Identifier: MIT */
/* Finding a method. None of these enters the kernel when it is repeated. */
#ifndef KOBJC_APPLE_SEND_LOOKUP_H
#define KOBJC_APPLE_SEND_LOOKUP_H

#include <linux/kobjc.h>

#include "class.h"
#include "core/dispatch/probe.h"

#define KOBJC_AS_A_MESSAGE (KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_RESOLVE)
/* The same search, for a caller that sends nothing. A trace leaves it out. */
#define KOBJC_AS_IF_A_MESSAGE (KOBJC_AS_A_MESSAGE | KOBJC_LOOKUP_QUESTION)

static inline uintptr_t kobjc_lookup_key(SEL sel, uint32_t flags)
{
	return (uintptr_t)sel |
	       (flags & KOBJC_LOOKUP_OWN ? KOBJC_BUCKET_OWN : 0);
}

/* The slow path of kobjc_find_imp_for(). */
IMP kobjc_find_uncached_imp(id subject, Class cls, SEL sel, uint32_t flags);

/*
 * The method of @cls for @sel, or NULL if a send would be forwarded. @flags
 * are KOBJC_LOOKUP_INITIALIZE and KOBJC_LOOKUP_RESOLVE, which both may run the
 * program's code, or KOBJC_LOOKUP_OWN, which leaves ancestors out.
 * @subject is the object that the question is about, if that is known.
 */
static inline IMP kobjc_find_imp_for(id subject, Class cls, SEL sel,
				     uint32_t flags)
{
	uintptr_t imp;

	if (kobjc_likely(kobjc_probe_answer(kobjc_class_table(cls),
					    kobjc_lookup_key(sel, flags),
					    &imp)))
		return (IMP)imp;
	return kobjc_find_uncached_imp(subject, cls, sel, flags);
}

static inline IMP kobjc_find_imp(Class cls, SEL sel, uint32_t flags)
{
	return kobjc_find_imp_for(nil, cls, sel, flags);
}

/* For struct kobjc_front_end. */
void kobjc_set_table(void *cls, const struct kobjc_table *table);

/* Asks the kernel, and does as it says until @request holds the answer. */
void kobjc_lookup(struct kobjc_lookup *request, id subject);

/* Returns once a message to @cls could be delivered by this thread. */
void kobjc_initialize(Class cls);

/* The code of an image that is not mapped yet may read its selector references. */
void kobjc_expect_early_selectors(void);

#endif /* KOBJC_APPLE_SEND_LOOKUP_H */
