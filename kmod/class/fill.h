/* SPDX-License-Identifier: GPL-2.0-only */
/* What a miss puts into the cache. A fill returns how many entries that was. */
#ifndef KOBJC_FILL_H
#define KOBJC_FILL_H

#include <linux/types.h>

struct kobjc_bucket;
struct kobjc_class;
struct kobjc_reader;
struct kobjc_runtime;

unsigned int kobjc_fill(struct kobjc_runtime *rt, struct kobjc_class *cls,
			const struct kobjc_bucket *entry,
			const struct kobjc_reader *reader);
unsigned int kobjc_fill_ahead(struct kobjc_runtime *rt,
			      struct kobjc_class *cls);
void kobjc_note_failure(struct kobjc_runtime *rt, u32 sel);

#endif /* KOBJC_FILL_H */
