/* SPDX-License-Identifier: GPL-2.0-only */
/* Ivar sliding. All under the runtime's lock. */
#ifndef KOBJC_SLIDE_H
#define KOBJC_SLIDE_H

#include "class.h"

/**
 * struct kobjc_slides - Stores that the process has yet to acknowledge
 * @room: Elements allocated in @stores.
 * @count: Those in use; never zero.
 * @stores: One for each ivar that has an offset.
 */
struct kobjc_slides {
	u32 room;
	u32 count;
	struct kobjc_ivar_slide stores[];
};

int kobjc_lay_out(struct kobjc_runtime *rt, struct kobjc_class *cls);
int kobjc_slides_check(struct kobjc_runtime *rt, struct kobjc_class *cls);
int kobjc_slides_clone(struct kobjc_runtime *to, struct kobjc_class *copy,
		       const struct kobjc_slides *slides);
void kobjc_slides_free(struct kobjc_runtime *rt, struct kobjc_class *cls);

int kobjc_slide(struct kobjc_runtime *rt, struct kobjc_slide *request);

#endif /* KOBJC_SLIDE_H */
