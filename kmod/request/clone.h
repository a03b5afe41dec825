/* SPDX-License-Identifier: GPL-2.0-only */
/* A copy of a runtime, for one side of a fork. */
#ifndef KOBJC_CLONE_H
#define KOBJC_CLONE_H

#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

struct kobjc_runtime *kobjc_runtime_clone(struct kobjc_runtime *from,
					  struct kobjc_header *request);
int kobjc_runtime_adopt(struct kobjc_runtime *rt, struct kobjc_header *request);

#endif /* KOBJC_CLONE_H */
