// SPDX-License-Identifier: GPL-2.0-only
/* Removing classes and images, with all that they own. */

#include <linux/sched.h>

#include "cache.h"
#include "category.h"
#include "flush.h"
#include "image.h"
#include "initialize.h"
#include "load.h"
#include "remove.h"
#include "slide.h"

/* Frees what realization gave to one half, which is in no tree any more. */
void kobjc_class_free_rw(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw *rw = cls->rw;
	struct kobjc_extension *extension;

	kobjc_lists_forget(rt, &cls->ro.lists);
	list_for_each_entry(extension, &cls->unattached, node) {
		kobjc_lists_forget(rt, &extension->lists);
		cond_resched();
	}
	if (!rw)
		return;

	if (kobjc_class_is_meta(cls))
		kobjc_initialize_forget(rt, cls);
	else
		kobjc_slides_free(rt, cls);
	kobjc_class_free_ext(rt, cls);
	WRITE_ONCE(cls->rw, NULL);
	kobjc_free(rt, rw, sizeof(*rw));
}

/* Frees all that a half without a cache owns, and leaves the record. */
static void empty_half(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	kobjc_load_cancel(rt, &cls->load);
	kobjc_class_free_rw(rt, cls);
	kobjc_extensions_drop(rt, &cls->unattached);
}

/* A subclass that is left behind keeps its own methods and inherits none. */
static void unlink_half(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw *subclass;
	struct hlist_node *next;

	if (!kobjc_class_is_realized(cls))
		return;

	kobjc_block_readers(rt);
	kobjc_cache_free(rt, cls);
	hlist_for_each_entry_safe(subclass, next, &cls->rw->subclasses,
				  sibling) {
		kobjc_class_link(subclass->cls, NULL);
		kobjc_flush_tree(rt, subclass->cls);
		cond_resched();
	}
	kobjc_class_link(cls, NULL);
}

/*
 * Removes a class that has no duplicate, and the metaclass that is its own. The
 * caller sees to the journal.
 */
void kobjc_class_remove(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class *meta = kobjc_next_half(cls);

	if (meta) {
		unlink_half(rt, meta);
		empty_half(rt, meta);
	}
	unlink_half(rt, cls);
	empty_half(rt, cls);
	kobjc_class_delete(rt, cls);
}

/* With no reader left, there is nothing to unlink, flush or wait for. */
void kobjc_classes_destroy(struct kobjc_runtime *rt)
{
	struct kobjc_class *cls, *next;

	kobjc_class_tables_destroy(rt);

	list_for_each_entry_safe(cls, next, &rt->classes, node) {
		struct kobjc_class *meta = kobjc_next_half(cls);

		if (meta) {
			kobjc_cache_destroy(rt, meta);
			empty_half(rt, meta);
			kobjc_free(rt, meta, sizeof(*meta));
		}
		kobjc_cache_destroy(rt, cls);
		empty_half(rt, cls);
		kobjc_free_string(rt, cls->name);
		kobjc_free(rt, cls, sizeof(*cls));
		cond_resched();
	}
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
	rb_erase(&image->by_address, &rt->image_tree);
	kobjc_count(&rt->stats.images, -1);
	kobjc_free_string(rt, image->path);
	kobjc_free(rt, image, sizeof(*image));
}

/* Follows kobjc_classes_destroy(). */
void kobjc_images_destroy(struct kobjc_runtime *rt)
{
	struct kobjc_image *image, *next;

	list_for_each_entry_safe(image, next, &rt->images, node)
		kobjc_image_free(rt, image);
}
