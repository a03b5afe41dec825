// SPDX-License-Identifier: GPL-2.0-only
/*
 * A copy of a runtime, for one side of a fork. The process's memory holds the
 * addresses of selectors and tables, so the arena is copied byte for byte. The
 * records are made anew. Whatever a failure leaves is fit to be released.
 * The original is only read, since other processes may be copying it too.
 */

#include <linux/sched.h>

#include "base/reader.h"
#include "class/cache.h"
#include "class/category.h"
#include "class/image.h"
#include "class/initialize.h"
#include "class/load.h"
#include "class/slide.h"
#include "clone.h"
#include "lifecycle.h"

static int note_copy(struct kobjc_runtime *to, const void *original, void *copy)
{
	if (IS_ERR(copy))
		return PTR_ERR(copy);
	return xa_insert(&to->copies, KOBJC_COPY_INDEX(original), copy, KOBJC_GFP) ?:
		       kobjc_yield();
}

static int clone_image(struct kobjc_runtime *to, struct kobjc_image *image)
{
	struct kobjc_image *copy =
		kobjc_image_add(to, image->address, image->path);
	int err = note_copy(to, image, copy);
	struct kobjc_category *category;

	list_for_each_entry(category, &image->categories, node) {
		if (err)
			break;
		err = note_copy(to, category,
				kobjc_category_alloc(to, copy,
						     category->address,
						     category->name));
	}
	return err;
}

/* Puts a copy of @extension at the front of @list. */
static int clone_extension(struct kobjc_runtime *to, struct kobjc_class *cls,
			   struct list_head *list,
			   const struct kobjc_extension *extension)
{
	struct kobjc_category *category = extension->category;
	struct kobjc_extension *copy;
	int err;

	if (category) {
		copy = &kobjc_copy_of(to, category)
				->halves[extension - category->halves];
		copy->cls = cls;
		list_add(&copy->node, list);
	} else {
		copy = kobjc_extension_add(to, cls);
		if (IS_ERR(copy))
			return PTR_ERR(copy);
	}

	err = kobjc_lists_clone(to, &copy->lists, cls, &extension->lists);
	if (!err && list != &cls->unattached)
		kobjc_search_add(copy);
	return err;
}

static int clone_extensions(struct kobjc_runtime *to, struct kobjc_class *cls,
			    struct list_head *copies, struct list_head *list)
{
	struct kobjc_extension *extension;

	list_for_each_entry_reverse(extension, list, node) {
		int err = kobjc_yield() ?:
				  clone_extension(to, cls, copies, extension);

		if (err)
			return err;
	}
	return 0;
}

static int clone_ext(struct kobjc_runtime *to, struct kobjc_class *copy,
		     struct kobjc_class_rw_ext *ext)
{
	int err = kobjc_class_add_ext(to, copy);

	if (err)
		return err;
	copy->rw->ext->version = ext->version;
	copy->rw->ext->kept = ext->kept;
	return clone_extensions(to, copy, &copy->rw->ext->extensions,
				&ext->extensions);
}

static int clone_rw(struct kobjc_runtime *to, struct kobjc_runtime *from,
		    struct kobjc_class *copy, struct kobjc_class *cls)
{
	int err = kobjc_class_add_rw(to, copy);

	if (err)
		return err;
	kobjc_class_set_realized(to, copy);
	copy->rw->instance_start = cls->rw->instance_start;
	copy->rw->instance_size = cls->rw->instance_size;

	if (kobjc_class_is_meta(cls))
		kobjc_initialize_clone(to, from, copy, cls);
	else
		err = kobjc_slides_clone(to, copy, cls->rw->slides);

	if (!err && cls->rw->ext)
		err = clone_ext(to, copy, cls->rw->ext);
	if (err)
		return err;
	return kobjc_cache_clone(to, copy, kobjc_cache_of(from, cls));
}

static int clone_half(struct kobjc_runtime *to, struct kobjc_runtime *from,
		      struct kobjc_class *copy, struct kobjc_class *cls)
{
	int err;

	copy->image = kobjc_copy_of(to, cls->image);
	copy->flags = cls->flags & ~KOBJC_CLASS_REALIZED;
	copy->loaded = cls->loaded;
	copy->cached = cls->cached;
	copy->has_mapped_subclass = cls->has_mapped_subclass;
	copy->ro = cls->ro;

	err = kobjc_lists_clone(to, &copy->ro.lists, copy, &cls->ro.lists);
	if (!err)
		err = clone_extensions(to, copy, &copy->unattached,
				       &cls->unattached);
	if (!err && cls->named)
		err = kobjc_class_take_name(to, copy);
	if (!err && cls->rw)
		err = clone_rw(to, from, copy, cls);
	return err;
}

static int clone_class(struct kobjc_runtime *to, struct kobjc_runtime *from,
		       struct kobjc_class *cls)
{
	u64 meta = cls->peer->address;
	struct kobjc_class *copy;
	int err = 0;

	/* An original is older than its duplicates, so it has been copied. */
	if (kobjc_class_is_duplicate(cls))
		copy = kobjc_class_add_duplicate(to, cls->address,
						 kobjc_class_find(to, meta),
						 cls->name);
	else
		copy = kobjc_class_add_pair(to, cls->address, meta, cls->name);
	if (IS_ERR(copy))
		return PTR_ERR(copy);

	for (; cls && !err; cls = kobjc_next_half(cls), copy = copy->peer)
		err = clone_half(to, from, copy, cls);
	return err;
}

static void clone_links(struct kobjc_runtime *to, struct kobjc_class *cls)
{
	struct kobjc_class *copy = kobjc_class_find(to, cls->address);
	struct kobjc_class_rw *subclass, *last = NULL;

	hlist_for_each_entry(subclass, &cls->rw->subclasses, sibling) {
		struct kobjc_class_rw *rw =
			kobjc_class_find(to, subclass->cls->address)->rw;

		rw->super = copy;
		if (last)
			hlist_add_behind(&rw->sibling, &last->sibling);
		else
			hlist_add_head(&rw->sibling, &copy->rw->subclasses);
		last = rw;
		cond_resched();
	}
}

static int clone_contents(struct kobjc_runtime *to, struct kobjc_runtime *from)
{
	struct kobjc_class *cls, *half;
	struct kobjc_image *image;
	int err;

	to->plain = from->plain;
	err = kobjc_arena_clone(to, from);
	err = err ?: kobjc_selectors_clone(to, from);
	err = err ?: kobjc_free_caches_clone(to, from);
	if (err)
		return err;

	list_for_each_entry(image, &from->images, node) {
		err = clone_image(to, image);
		if (err)
			return err;
	}
	list_for_each_entry(cls, &from->classes, node) {
		err = kobjc_yield() ?: clone_class(to, from, cls);
		if (err)
			return err;
	}
	list_for_each_entry(cls, &from->classes, node) {
		for (half = cls; half && half->rw; half = kobjc_next_half(half))
			clone_links(to, half);
		cond_resched();
	}

	to->stats.missing = from->stats.missing;
	to->stats.cache_bytes = from->stats.cache_bytes;
	/* No name has come or gone, so the process's memoized answers hold. */
	*to->arena.header = *from->arena.header;
	return kobjc_loads_clone(to, from);
}

/* Returns a copy that is not frozen, or an error. Takes the lock itself. */
struct kobjc_runtime *kobjc_runtime_clone(struct kobjc_runtime *from,
					  struct kobjc_header *request)
{
	const struct kobjc_create settings = {
		.header.flags = from->flags,
		.miss_imp = from->miss_imp,
		.forward_imp = from->forward_imp,
		.nop_imp = from->nop_imp,
	};
	struct kobjc_runtime *to;
	int err;

	to = kobjc_runtime_alloc(&settings, from->process, from->max_bytes);
	if (IS_ERR(to))
		return to;

	err = kobjc_lock(from, request);
	if (!err) {
		if (!from->frozen)
			kobjc_block_readers(from);
		mutex_lock_nested(&to->lock, SINGLE_DEPTH_NESTING);
		to->request = request;
		err = clone_contents(to, from);
		xa_destroy(&to->copies);
		kobjc_unlock(to);
		kobjc_unlock(from);
	}
	if (err) {
		kobjc_runtime_put(to);
		return ERR_PTR(err);
	}
	return to;
}

/* Makes this thread heir to the calls of the thread that made the copy. */
int kobjc_runtime_adopt(struct kobjc_runtime *rt, struct kobjc_header *request)
{
	struct kobjc_class *cls;
	int err;

	err = kobjc_lock(rt, request);
	if (err)
		return err;

	list_for_each_entry(cls, &rt->classes, node) {
		kobjc_initialize_adopt(cls->peer);
		cond_resched();
	}
	kobjc_loaders_adopt(rt);
	kobjc_unlock(rt);
	return 0;
}
