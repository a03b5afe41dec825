// SPDX-License-Identifier: GPL-2.0-only
/* Image records, and the removal of all that an image brought. */

#include <linux/sched.h>

#include "base/runtime.h"
#include "category.h"
#include "image.h"
#include "load.h"
#include "notice.h"
#include "trace.h"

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

/* Frees an image whose classes have gone. */
void kobjc_image_free(struct kobjc_runtime *rt, struct kobjc_image *image)
{
	struct kobjc_category *category, *next;

	list_for_each_entry_safe(category, next, &image->categories, node) {
		kobjc_category_remove(rt, category);
		cond_resched();
	}
	/* What is left are calls of classes that an earlier image listed too. */
	kobjc_load_cancel_all(rt, &image->class_loads);

	list_del(&image->node);
	kobjc_count(&rt->stats.images, -1);
	kobjc_free_string(rt, image->path);
	kobjc_free(rt, image, sizeof(*image));
}

/* A duplicate cannot outlive the metaclass that it shares. */
static bool goes_with(const struct kobjc_class *cls,
		      const struct kobjc_image *image)
{
	return cls->peer->image == image;
}

/* A subclass that outlives its superclass keeps its own methods alone. */
static void orphan(struct kobjc_runtime *rt, struct kobjc_class *cls,
		   const struct kobjc_class *super)
{
	/* The address may come to stand for another class. */
	cls->ro.superclass = 0;
	if (cls->flags & KOBJC_CLASS_MISSING)
		return;
	if (!kobjc_class_is_realized(cls))
		cls->flags |= KOBJC_CLASS_ROOT;
	kobjc_notice_add(rt, KOBJC_NOTICE_ORPHAN, cls, 0, super->name);
}

static void remove_image(struct kobjc_runtime *rt, struct kobjc_image *image)
{
	struct kobjc_class *cls, *previous;

	list_for_each_entry(cls, &rt->classes, node) {
		struct kobjc_class *super = kobjc_class_super(rt, cls);

		if (super && goes_with(super, image) && !goes_with(cls, image))
			orphan(rt, cls, super);
		cond_resched();
	}

	/* Newest first, so that a duplicate goes before its original. */
	list_for_each_entry_safe_reverse(cls, previous, &rt->classes, node) {
		if (goes_with(cls, image))
			kobjc_class_remove(rt, cls);
		cond_resched();
	}
	kobjc_image_free(rt, image);
}

/* Follows kobjc_classes_destroy(). */
void kobjc_images_destroy(struct kobjc_runtime *rt)
{
	struct kobjc_image *image, *next;

	list_for_each_entry_safe(image, next, &rt->images, node)
		kobjc_image_free(rt, image);
}

int kobjc_unmap_image(struct kobjc_runtime *rt,
		      struct kobjc_unmap_image *request)
{
	struct kobjc_image *image = kobjc_image_find(rt, request->image);

	if (!image)
		return kobjc_refuse(rt, -ENOENT, request->image);

	trace_kobjc_image_unmap(image->address, image->path);
	remove_image(rt, image);
	return 0;
}
