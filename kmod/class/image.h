/* SPDX-License-Identifier: GPL-2.0-only */
/* Image records. All under the runtime's lock. */
#ifndef KOBJC_IMAGE_H
#define KOBJC_IMAGE_H

#include <linux/list.h>
#include <linux/rbtree.h>
#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

/**
 * struct kobjc_image - An executable or a shared library
 * @node: In the runtime's images.
 * @by_address: In the runtime's image_tree.
 * @address: The process's key for it.
 * @path: As the process gave it.
 * @categories: In list order.
 * @class_loads: Calls that wait for its constructor, in list order.
 * @category_loads: Likewise.
 */
struct kobjc_image {
	struct list_head node;
	struct rb_node by_address;
	u64 address;
	const char *path;
	struct list_head categories;
	struct list_head class_loads;
	struct list_head category_loads;
};

struct kobjc_image *kobjc_image_find(struct kobjc_runtime *rt, u64 address);
struct kobjc_image *kobjc_image_add(struct kobjc_runtime *rt, u64 address,
				    const char *path);

#endif /* KOBJC_IMAGE_H */
