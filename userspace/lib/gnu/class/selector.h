/* SPDX-License-Identifier: MIT */
/* Typed selectors. The table lock is the caller's to hold, unless noted. */
#ifndef KOBJC_GNU_CLASS_SELECTOR_H
#define KOBJC_GNU_CLASS_SELECTOR_H

#include "core/kernel/arena.h"
#include "core/kernel/device.h"
#include "gnu/abi/abi.h"

/* The messages that the library sends. */
enum kobjc_own_selector {
	KOBJC_SEL_RETAIN,
	KOBJC_SEL_RELEASE,
	KOBJC_SEL_AUTORELEASE,
	KOBJC_SEL_COPY,
	KOBJC_SEL_MUTABLE_COPY,
};

extern struct objc_selector kobjc_own_selectors[];

/* These take the lock themselves. */
KOBJC_EXPORT SEL sel_registerName(const char *name);
KOBJC_EXPORT SEL sel_registerTypedName(const char *name, const char *types);
KOBJC_EXPORT const char *sel_getName(SEL sel);

static inline const char *kobjc_selector_name(SEL sel)
{
	return __atomic_load_n(&sel->name, __ATOMIC_ACQUIRE);
}

/* Whether @name is the kernel's copy, and so the key of a method cache. */
static inline bool kobjc_name_is_unique(const char *name)
{
	return kobjc_arena_contains(name);
}

/* Enters a module's selectors, which end with one that has no name. */
void kobjc_selectors_enter(struct objc_selector *table);

/*
 * The entered names that the kernel lacks, in an array to free(). Once it has
 * replaced them there with its own copies, the second gives those out.
 */
const char **kobjc_copy_new_names(uint32_t *count);
void kobjc_store_new_names(const char **names);

/* Whether a cache may have been asked for a method of that name. */
bool kobjc_name_was_sent(const char *name);

/* Has the kernel register the name of @sel, and stores its copy there. */
void kobjc_selector_make_unique(SEL sel);

/* Methods give their types to their selectors, once someone asks for those. */
void kobjc_note_method_types(const struct kobjc_method_list *list);
void kobjc_note_description_types(const struct kobjc_description_list *list);

#endif /* KOBJC_GNU_CLASS_SELECTOR_H */
