/* SPDX-License-Identifier: GPL-2.0-only */
/* What a miss puts into the cache. */
#ifndef KOBJC_FILL_H
#define KOBJC_FILL_H

#include <linux/types.h>

struct kobjc_class;
struct kobjc_runtime;

unsigned int kobjc_fill(struct kobjc_runtime *rt, struct kobjc_class *cls,
			u64 key, u64 imp, struct kobjc_class *provider);

#endif /* KOBJC_FILL_H */
