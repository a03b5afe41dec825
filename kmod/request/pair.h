/* SPDX-License-Identifier: GPL-2.0-only */
/* Classes that are made at run time. All under the runtime's lock. */
#ifndef KOBJC_PAIR_H
#define KOBJC_PAIR_H

#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

int kobjc_allocate_pair(struct kobjc_runtime *rt,
			struct kobjc_allocate_pair *request);
int kobjc_register_pair(struct kobjc_runtime *rt,
			struct kobjc_register_pair *request);
int kobjc_dispose_pair(struct kobjc_runtime *rt, struct kobjc_subject *request);
int kobjc_duplicate(struct kobjc_runtime *rt, struct kobjc_duplicate *request);

#endif /* KOBJC_PAIR_H */
