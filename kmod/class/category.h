/* SPDX-License-Identifier: GPL-2.0-only */
/* Categories, and all else that extends a class. Under the runtime's lock. */
#ifndef KOBJC_CATEGORY_H
#define KOBJC_CATEGORY_H

#include "class.h"

struct kobjc_image;

/**
 * struct kobjc_category - A category
 * @node: In its image's list.
 * @image: That image.
 * @address: In the process.
 * @name: Its own, without its class's.
 * @load: Its +load, while that has yet to be called.
 * @nonlazy: It may have a +load.
 * @halves: For the class and for the metaclass. An empty one joins neither.
 */
struct kobjc_category {
	struct list_head node;
	struct kobjc_image *image;
	u64 address;
	const char *name;
	struct kobjc_load_call *load;
	bool nonlazy;
	struct kobjc_extension halves[2];
};

#define KOBJC_META_HALF 1

int kobjc_class_add_ext(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_class_trim_ext(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_class_free_ext(struct kobjc_runtime *rt, struct kobjc_class *cls);

struct kobjc_extension *kobjc_extension_add(struct kobjc_runtime *rt,
					    struct kobjc_class *cls);
void kobjc_extension_remove(struct kobjc_runtime *rt,
			    struct kobjc_extension *extension);
int kobjc_extension_prepare(struct kobjc_runtime *rt,
			    struct kobjc_extension *extension);
void kobjc_extensions_drop(struct kobjc_runtime *rt,
			   struct list_head *extensions);

struct kobjc_category *kobjc_category_alloc(struct kobjc_runtime *rt,
					    struct kobjc_image *image,
					    u64 address, const char *name);
int kobjc_category_add(struct kobjc_runtime *rt, struct kobjc_image *image,
		       const struct kobjc_category_desc *desc);
void kobjc_category_remove(struct kobjc_runtime *rt,
			   struct kobjc_category *category);
void kobjc_categories_attach(struct kobjc_runtime *rt, struct kobjc_class *cls);

#endif /* KOBJC_CATEGORY_H */
