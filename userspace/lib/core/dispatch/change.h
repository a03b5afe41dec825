/* SPDX-License-Identifier: MIT */
/* Changing a class and calling its +load, in terms that suit either ABI. */
#ifndef KOBJC_CORE_DISPATCH_CHANGE_H
#define KOBJC_CORE_DISPATCH_CHANGE_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/kobjc.h>

/*
 * Returns the new Method, which both ABIs lay out alike; or NULL if @cls has one of
 * that @name or, having said why, if the kernel refuses. With @replaced, one that
 * it has gets @imp, and the old IMP is stored there.
 */
void *kobjc_add_method(void *cls, const char *name, const char *types,
		       uintptr_t imp, uintptr_t *replaced);

/* That is a class's second word. Returns false, having said why, if refused. */
bool kobjc_set_superclass(void *cls, void *superclass);

/* @how is a KOBJC_METHOD_* flag. Returns the IMP that @method had. */
uintptr_t kobjc_change_imp(uint32_t how, void *method, void *other,
			   uintptr_t imp);

/* Calls the +load that @reply names. A category starts with its name. */
void kobjc_call_load(const struct kobjc_load *reply, const void *sel);

#endif /* KOBJC_CORE_DISPATCH_CHANGE_H */
