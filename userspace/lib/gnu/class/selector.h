/* SPDX-License-Identifier: MIT */
/* Typed selectors. */
#ifndef KOBJC_GNU_CLASS_SELECTOR_H
#define KOBJC_GNU_CLASS_SELECTOR_H

#include "core/base/vector.h"
#include "gnu/abi/abi.h"

/* The messages that the library sends. */
enum kobjc_own_selector {
	KOBJC_SEL_RETAIN,
	KOBJC_SEL_RELEASE,
	KOBJC_SEL_AUTORELEASE,
	KOBJC_SEL_COPY,
	KOBJC_SEL_MUTABLE_COPY,
	KOBJC_SEL_RESOLVE_INSTANCE_METHOD,
	KOBJC_SEL_RESOLVE_CLASS_METHOD,
	KOBJC_SEL_FORWARD,
	KOBJC_SEL_DOES_NOT_RECOGNIZE,
	KOBJC_OWN_SELECTORS
};

/* It ends as a compiled table does. */
extern struct objc_selector kobjc_own_selectors[KOBJC_OWN_SELECTORS + 1];

KOBJC_EXPORT SEL sel_registerName(const char *name);
KOBJC_EXPORT SEL sel_registerTypedName(const char *name, const char *types);
KOBJC_EXPORT const char *sel_getName(SEL sel);

/*
 * What a cache knows @sel by. Code may run before its source file's constructor
 * has, and then its selectors still have their names as compiled.
 */
uintptr_t kobjc_selector_key(SEL sel);

/* Gives a compiled selector the only copy of its name. */
static inline void kobjc_selector_set_name(struct objc_selector *sel,
					   const char *name)
{
	__atomic_store_n(&sel->name, name, __ATOMIC_RELEASE);
}

/* The caller of the rest holds the table lock. */

/* Registers a compiled selector, unless its name is new. Returns whether it did. */
bool kobjc_selector_enter_known(struct objc_selector *sel);

/* Registers one whose @name the kernel has just given out. */
void kobjc_selector_enter_new(struct objc_selector *sel, const char *name);

/* Methods give their types to their selectors, once someone asks for those. */
void kobjc_note_method_types(const struct kobjc_method_list *list);
void kobjc_note_description_types(const struct kobjc_description_list *list);

#endif /* KOBJC_GNU_CLASS_SELECTOR_H */
