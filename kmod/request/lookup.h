/* SPDX-License-Identifier: GPL-2.0-only */
/* Method lookup. */
#ifndef KOBJC_LOOKUP_H
#define KOBJC_LOOKUP_H

#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

bool kobjc_lookup_unlocked(struct kobjc_runtime *rt,
			   struct kobjc_lookup *request);
int kobjc_lookup(struct kobjc_runtime *rt, struct kobjc_lookup *request);

/* Of a lookup that has succeeded. A report alone names no class. */
static inline bool kobjc_lookup_took_lock(const struct kobjc_lookup *reply)
{
	return !reply->cls || reply->info.cls;
}

#endif /* KOBJC_LOOKUP_H */
