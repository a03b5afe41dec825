/* SPDX-License-Identifier: GPL-2.0-only */
/* The bits of a table's header, each of which repeats what one bucket holds. */
#ifndef KOBJC_PLAIN_H
#define KOBJC_PLAIN_H

#include "table.h"

int kobjc_plain_methods_read(struct kobjc_runtime *rt,
			     const struct kobjc_create *request);

/* These two need what a store to a bucket needs. */
void kobjc_plain_store(struct kobjc_cache *cache, u32 bits);
void kobjc_plain_update(const struct kobjc_runtime *rt,
			struct kobjc_cache *cache, u64 key, u64 imp);

#endif /* KOBJC_PLAIN_H */
