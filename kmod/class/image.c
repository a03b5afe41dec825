// SPDX-License-Identifier: GPL-2.0-only
/* Image records. */

#include "base/runtime.h"
#include "image.h"

struct kobjc_image *kobjc_image_find(struct kobjc_runtime *rt, u64 address)
{
	struct kobjc_image *image;

	list_for_each_entry_reverse(image, &rt->images, node)
		if (image->address == address)
			return image;
	return NULL;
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
	kobjc_count(&rt->stats.images, 1);
	return image;
}
