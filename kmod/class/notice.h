/* SPDX-License-Identifier: GPL-2.0-only */
/* Things for the process to print. All under the runtime's lock. */
#ifndef KOBJC_NOTICE_H
#define KOBJC_NOTICE_H

#include "class.h"

int kobjc_notice_add(struct kobjc_runtime *rt, enum kobjc_notice_kind kind,
		     const struct kobjc_class *cls, u64 other,
		     const char *detail);
void kobjc_notices_drop_after(struct kobjc_runtime *rt, struct list_head *last);

int kobjc_notice(struct kobjc_runtime *rt, struct kobjc_notice *request);

#endif /* KOBJC_NOTICE_H */
