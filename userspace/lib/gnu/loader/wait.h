/* SPDX-License-Identifier: MIT */
/* What waits for a class of some name. The caller holds the table lock. */
#ifndef KOBJC_GNU_LOADER_WAIT_H
#define KOBJC_GNU_LOADER_WAIT_H

#include "map.h"

/* Each is completed at once if it can be, or else when its class has come. */
void kobjc_await_superclass(struct kobjc_batch *batch, Class cls,
			    const struct kobjc_binary *binary);
void kobjc_await_category(struct kobjc_batch *batch,
			  struct objc_category *category,
			  const struct kobjc_binary *binary);
void kobjc_await_statics(struct kobjc_static_objects *statics);

/* For a class that has just been given its name. */
void kobjc_resolve_waiters(struct kobjc_batch *batch, Class cls);

bool kobjc_superclass_is_awaited(void);

#endif /* KOBJC_GNU_LOADER_WAIT_H */
