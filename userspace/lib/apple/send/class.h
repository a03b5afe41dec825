/* SPDX-License-Identifier: MIT */
/* What the library may ask about a class. @cls is never Nil. */
#ifndef KOBJC_APPLE_SEND_CLASS_H
#define KOBJC_APPLE_SEND_CLASS_H

#include <linux/kobjc.h>

#include "apple/abi/abi.h"
#include "apple/abi/tagged.h"

/*
 * A class's facts word repeats the kernel's answer, which never changes once
 * the class is realized: KOBJC_CLASS_* flags in the low half, the instance
 * size in the high half. It is zero until the library first needs it.
 */
#define KOBJC_FACTS_SIZE_SHIFT 32

uint64_t kobjc_class_fetch_facts(Class cls);

/* Realizes @cls, so that its ivar offsets and ro record are final. */
static inline uint64_t kobjc_class_facts(Class cls)
{
	uint64_t facts =
		__atomic_load_n(&kobjc_class(cls)->facts, __ATOMIC_ACQUIRE);

	if (__builtin_expect(facts & KOBJC_CLASS_REALIZED, 1))
		return facts;
	return kobjc_class_fetch_facts(cls);
}

/* Not rounded up to a word, as class_getInstanceSize() is. */
static inline uint32_t kobjc_facts_size(uint64_t facts)
{
	return facts >> KOBJC_FACTS_SIZE_SHIFT;
}

/* Sets the size of a pair under construction, and drops its other layers' facts. */
void kobjc_class_resize(Class cls, uint32_t instance_size);

/* Sets the facts from a reply, unless the class has them already. */
void kobjc_class_learn(const struct kobjc_class_info *info);

/* Realizes @cls, and returns the kernel's reply. */
struct kobjc_get_class kobjc_class_describe(Class cls);

/* For a function that can fail: false, having said why, at a limit. */
bool kobjc_class_try_realize(Class cls);

/* clang makes them constants if it sees the code of every class up to NSObject. */
bool kobjc_class_has_fixed_offsets(Class cls);

void kobjc_class_slide_ivars(void *cls);

static inline const struct kobjc_table *kobjc_class_table(Class cls)
{
	return __atomic_load_n(&kobjc_class(cls)->table, __ATOMIC_ACQUIRE);
}

#endif /* KOBJC_APPLE_SEND_CLASS_H */
