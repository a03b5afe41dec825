/* SPDX-License-Identifier: GPL-2.0-only */
/* The +load queues. All under the runtime's lock. */
#ifndef KOBJC_LOAD_H
#define KOBJC_LOAD_H

#include "class.h"

struct kobjc_image;

/**
 * struct kobjc_load_call - A +load that has yet to be called
 * @node: In one of its image's lists, and later of a loader's.
 * @loader: That loader, or NULL.
 * @imp: As it was when the image was mapped.
 * @cls: The receiver, whose load field points here unless there is a @category.
 * @category: The category whose load field points here, or NULL.
 */
struct kobjc_load_call {
	struct list_head node;
	struct kobjc_loader *loader;
	u64 imp;
	struct kobjc_class *cls;
	struct kobjc_category *category;
};

int kobjc_load_add_class(struct kobjc_runtime *rt, struct kobjc_image *image,
			 struct kobjc_class *cls);
int kobjc_load_add_category(struct kobjc_runtime *rt,
			    struct kobjc_category *category);
void kobjc_load_cancel(struct kobjc_runtime *rt, struct kobjc_load_call **call);
void kobjc_load_cancel_all(struct kobjc_runtime *rt, struct list_head *calls);

int kobjc_loads_clone(struct kobjc_runtime *to, struct kobjc_runtime *from);
void kobjc_loaders_adopt(struct kobjc_runtime *rt);
void kobjc_loaders_destroy(struct kobjc_runtime *rt);

int kobjc_load(struct kobjc_runtime *rt, struct kobjc_load *request);

#endif /* KOBJC_LOAD_H */
