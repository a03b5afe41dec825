/* SPDX-License-Identifier: MIT */
/* What the library may ask about a class. @cls is never Nil. */
#ifndef KOBJC_SEND_CLASS_H
#define KOBJC_SEND_CLASS_H

#include <linux/kobjc.h>

#include "abi.h"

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

/* Sets the size of a pair under construction, in its ro and its facts. */
void kobjc_class_resize(Class cls, uint32_t instance_size);

/* Sets the facts from a reply, unless the class has them already. */
void kobjc_class_learn(const struct kobjc_class_info *info);

/*
 * Frees what a removed class owned. Its table may be reused, so a class whose
 * memory is not ours to free is left with none.
 */
void kobjc_class_retire(Class cls);

/* Zeroed memory that is freed when @cls is disposed. Never fails. */
void *kobjc_class_calloc(Class cls, size_t size);
char *kobjc_class_strdup(Class cls, const char *text);

/*
 * Asks the kernel for a KOBJC_LIST_* list, of @cls or (with Nil) of the whole
 * runtime, and realizes what it lists. Returns NULL for an empty list, or else
 * a NULL-terminated array to free(). @count may be NULL.
 */
void **kobjc_copy_list(enum kobjc_list_kind kind, Class cls,
		       unsigned int *count);

/* Puts lists, either of which may be NULL, in front of the class's others. */
void kobjc_class_add_lists(Class cls, struct kobjc_protocol_list *protocols,
			   struct kobjc_property_list *properties);

#endif /* KOBJC_SEND_CLASS_H */
