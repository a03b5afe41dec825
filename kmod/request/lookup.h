/* SPDX-License-Identifier: GPL-2.0-only */
/* Method lookup. */
#ifndef KOBJC_LOOKUP_H
#define KOBJC_LOOKUP_H

#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

int kobjc_lookup(struct kobjc_runtime *rt, struct kobjc_lookup *request);

#endif /* KOBJC_LOOKUP_H */
