/* SPDX-License-Identifier: MIT */
/* What waits for a class of some name. The caller holds both locks. */
#ifndef KOBJC_GNU_LOADER_WAIT_H
#define KOBJC_GNU_LOADER_WAIT_H

#include "gnu/abi/abi.h"
#include "gnu/class/binary.h"

/* Each is completed at once if its class is there, or else when that comes. */
void kobjc_await_superclass(Class cls);
void kobjc_await_category(struct objc_category *category,
			  const struct kobjc_binary *binary);
void kobjc_await_statics(struct kobjc_static_objects *statics);

/* Completes what has waited for @cls, newest first. */
void kobjc_class_has_come(Class cls);

bool kobjc_superclass_is_awaited(void);

#endif /* KOBJC_GNU_LOADER_WAIT_H */
