/* SPDX-License-Identifier: MIT */
/* Adding, changing and loading methods, in terms that suit either ABI. */
#ifndef KOBJC_CORE_DISPATCH_METHOD_H
#define KOBJC_CORE_DISPATCH_METHOD_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/kobjc.h>

/* Returns false, having said why, if the kernel refuses. */
bool kobjc_add_method(struct kobjc_add_method *request);

/* @how is a KOBJC_METHOD_* flag. Returns the IMP that @method had. */
uintptr_t kobjc_change_imp(uint32_t how, void *method, void *other,
			   uintptr_t imp);

/* Calls the +load that @reply names. A category starts with its name. */
void kobjc_call_load(const struct kobjc_load *reply, const void *sel);

#endif /* KOBJC_CORE_DISPATCH_METHOD_H */
