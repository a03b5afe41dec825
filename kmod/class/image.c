// SPDX-License-Identifier: GPL-2.0-only
/* Image records. */

#include "base/runtime.h"
#include "image.h"

static int compare_address(const void *key, const struct rb_node *node)
{
	u64 have = rb_entry(node, struct kobjc_image, by_address)->address;
	u64 wanted = *(const u64 *)key;

	return (wanted > have) - (wanted < have);
}

static bool is_lower(struct rb_node *node, const struct rb_node *other)
{
	struct kobjc_image *image = rb_entry(node, typeof(*image), by_address);

	return compare_address(&image->address, other) < 0;
}

struct kobjc_image *kobjc_image_find(struct kobjc_runtime *rt, u64 address)
{
	return rb_entry_safe(rb_find(&address, &rt->image_tree,
				     compare_address),
			     struct kobjc_image, by_address);
}

/* Returns an empty image, or an error. */
struct kobjc_image *kobjc_image_add(struct kobjc_runtime *rt, u64 address,
				    const char *path)
{
	struct kobjc_image *image;

	if (!address)
		return ERR_PTR(-EINVAL);
	if (kobjc_image_find(rt, address))
		return ERR_PTR(kobjc_refuse(rt, -EEXIST, address));
	if (rt->stats.images >= KOBJC_MAX_IMAGES)
		return ERR_PTR(KOBJC_EXCEEDED(rt, IMAGES));

	path = kobjc_strdup(rt, path);
	if (IS_ERR(path))
		return ERR_CAST(path);

	image = kobjc_alloc(rt, sizeof(*image));
	if (IS_ERR(image)) {
		kobjc_free_string(rt, path);
		return image;
	}
	image->address = address;
	image->path = path;
	INIT_LIST_HEAD(&image->categories);
	INIT_LIST_HEAD(&image->class_loads);
	INIT_LIST_HEAD(&image->category_loads);
	list_add_tail(&image->node, &rt->images);
	rb_add(&image->by_address, &rt->image_tree, is_lower);
	kobjc_count(&rt->stats.images, 1);
	return image;
}
