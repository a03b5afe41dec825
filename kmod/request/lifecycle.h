/* SPDX-License-Identifier: GPL-2.0-only */
/* Making a runtime, and freeing it. */
#ifndef KOBJC_LIFECYCLE_H
#define KOBJC_LIFECYCLE_H

#include "base/runtime.h"

struct kobjc_runtime *
kobjc_runtime_alloc(const struct kobjc_create *settings,
		    const struct kobjc_process_ops *process,
		    unsigned long max_bytes);
struct kobjc_runtime *
kobjc_runtime_create(struct kobjc_create *request,
		     const struct kobjc_process_ops *process,
		     unsigned long max_bytes);
void kobjc_runtime_put(struct kobjc_runtime *rt);

#endif /* KOBJC_LIFECYCLE_H */
