/* SPDX-License-Identifier: GPL-2.0-only */
/* Requests that describe classes. All under the runtime's lock. */
#ifndef KOBJC_QUERY_H
#define KOBJC_QUERY_H

#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

int kobjc_get_class(struct kobjc_runtime *rt, struct kobjc_get_class *request);
int kobjc_list(struct kobjc_runtime *rt, struct kobjc_list *request);

#endif /* KOBJC_QUERY_H */
