// SPDX-License-Identifier: GPL-2.0-only
/*
 * map_images: registers a batch of images, all or none.
 *
 * Each step runs over the whole batch before the next, so images may use each
 * other's classes in any order. No step changes what an existing class answers:
 * that is left to the commit, which cannot fail. So to undo a failure is to
 * abort the realizations and remove the new images.
 */

#include <linux/sched.h>

#include "base/reader.h"
#include "class/category.h"
#include "class/flush.h"
#include "class/image.h"
#include "class/journal.h"
#include "class/load.h"
#include "class/notice.h"
#include "class/realize.h"
#include "class/remove.h"
#include "class/trace.h"
#include "handlers.h"

/**
 * struct arrival - An image of the batch
 * @desc: The one copy of what the process said.
 * @image: Its record, or NULL if the first step has not come to it.
 * @extends: The record is older than the request.
 * @last_category: The node that was last in its categories before.
 * @last_load: Likewise, in its class_loads.
 * @nonlazy: One for each in @desc; NULL where missing or not yet come to.
 */
struct arrival {
	struct kobjc_image_desc desc;
	struct kobjc_image *image;
	bool extends;
	struct list_head *last_category;
	struct list_head *last_load;
	struct kobjc_class **nonlazy;
};

struct batch {
	struct arrival *arrivals;
	u32 count;
	/* The nodes that were last in the runtime's lists before. */
	struct list_head *last_class;
	struct list_head *last_notice;
};

static size_t nonlazy_size(const struct arrival *arrival)
{
	return arrival->desc.nonlazy_class_count * sizeof(*arrival->nonlazy);
}

/* The position from which to continue to the categories that the request adds. */
static struct kobjc_category *old_categories_end(const struct arrival *arrival)
{
	return list_entry(arrival->last_category, struct kobjc_category, node);
}

static int add_image(struct kobjc_runtime *rt, struct arrival *arrival)
{
	const struct kobjc_image_desc *desc = &arrival->desc;
	struct kobjc_class **nonlazy;
	struct kobjc_image *image;
	const char *path;

	if (desc->selector_ref_count > KOBJC_MAX_REFERENCES)
		return KOBJC_EXCEEDED(rt, REFERENCES);
	if (desc->class_count > KOBJC_MAX_CLASSES ||
	    desc->nonlazy_class_count > KOBJC_MAX_CLASSES)
		return KOBJC_EXCEEDED(rt, CLASSES);
	if (desc->category_count > KOBJC_MAX_CATEGORIES)
		return KOBJC_EXCEEDED(rt, CATEGORIES);

	path = kobjc_read_name(rt, desc->path);
	if (IS_ERR(path))
		return PTR_ERR(path);
	image = arrival->extends ? kobjc_image_find(rt, desc->image) :
				   kobjc_image_add(rt, desc->image, path);
	if (IS_ERR(image))
		return PTR_ERR(image);
	arrival->image = image;
	arrival->last_category = image->categories.prev;
	arrival->last_load = image->class_loads.prev;

	nonlazy = kobjc_alloc(rt, nonlazy_size(arrival));
	if (IS_ERR(nonlazy))
		return PTR_ERR(nonlazy);
	arrival->nonlazy = nonlazy;
	return 0;
}

/* A selector is also the address of its name, so a retry finds the same one. */
static int unique_selectors(struct kobjc_runtime *rt, struct arrival *arrival)
{
	u64 refs = arrival->desc.selector_refs;
	u32 i;

	for (i = 0; i < arrival->desc.selector_ref_count; i++) {
		int err;
		u64 ref;
		u32 sel;

		err = kobjc_read(rt, &ref, refs, i, sizeof(ref));
		if (err)
			return err;
		err = kobjc_selector_read(rt, ref, &sel);
		if (err)
			return err;

		kobjc_selector_mark(&rt->selectors, sel, KOBJC_MARK_REFERENCED);
		ref = kobjc_selector_address(rt, sel);
		err = kobjc_write(rt, refs, i, &ref, sizeof(ref));
		if (err)
			return err;
	}
	return 0;
}

static int check_class(struct kobjc_runtime *rt,
		       const struct kobjc_class_desc *desc)
{
	if (desc->ivar_count > KOBJC_MAX_IVARS)
		return KOBJC_EXCEEDED(rt, IVARS);
	if (desc->instance_size > KOBJC_MAX_INSTANCE_SIZE)
		return KOBJC_EXCEEDED(rt, INSTANCE_SIZE);
	if (desc->flags & ~KOBJC_CLASS_DESCRIBED_FLAGS ||
	    desc->instance_start > desc->instance_size ||
	    (desc->flags & KOBJC_CLASS_ROOT && desc->superclass))
		return kobjc_refuse(rt, -EINVAL, desc->cls);
	return 0;
}

static int add_class(struct kobjc_runtime *rt, struct kobjc_image *image,
		     const struct kobjc_class_desc *desc)
{
	struct kobjc_class *cls = kobjc_class_find(rt, desc->cls);
	const char *name;
	int err;

	/* The dynamic linker binds two definitions of a name to one class. */
	if (cls && cls->image && !kobjc_class_is_meta(cls) &&
	    cls->peer->address == desc->metaclass)
		return 0;

	err = check_class(rt, desc);
	if (err)
		return err;

	name = kobjc_read_name(rt, desc->name);
	if (IS_ERR(name))
		return PTR_ERR(name);
	cls = kobjc_class_add_pair(rt, desc->cls, desc->metaclass, name);
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	cls->image = image;
	cls->peer->image = image;
	cls->flags = desc->flags;
	cls->ro.superclass = desc->superclass;
	cls->ro.ivars = desc->ivars;
	cls->ro.ivar_count = desc->ivar_count;
	cls->ro.instance_start = desc->instance_start;
	cls->ro.instance_size = desc->instance_size;

	err = kobjc_lists_init(rt, &cls->ro.lists, &desc->lists);
	if (err)
		return err;
	return kobjc_lists_init(rt, &cls->peer->ro.lists, &desc->meta_lists);
}

static int add_classes(struct kobjc_runtime *rt, struct arrival *arrival)
{
	struct kobjc_class_desc desc;
	int err = 0;
	u32 i;

	for (i = 0; i < arrival->desc.class_count && !err; i++) {
		err = kobjc_read(rt, &desc, arrival->desc.classes, i,
				 sizeof(desc));
		if (!err)
			err = add_class(rt, arrival->image, &desc);
	}
	return err;
}

/* Returns one if @cls has lost an ancestor, zero if it has not, or an error. */
static int check_ancestors(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	/* Brent's method: a walk in a cycle comes back to its latest mark. */
	struct kobjc_class *mark = cls;
	unsigned int depth;

	for (depth = 1; depth <= KOBJC_MAX_DEPTH; depth++) {
		if (kobjc_class_is_realized(cls))
			return 0;
		if (!cls->ro.superclass)
			return !(cls->flags & KOBJC_CLASS_ROOT);

		cls = kobjc_superclass_find(rt, cls->ro.superclass);
		if (IS_ERR(cls))
			return PTR_ERR(cls);
		cls->has_mapped_subclass = true;
		if (cls == mark)
			return kobjc_refuse(rt, -ELOOP, cls->address);
		if (is_power_of_2(depth))
			mark = cls;
	}
	return KOBJC_EXCEEDED(rt, DEPTH);
}

static int name_classes(struct kobjc_runtime *rt, const struct batch *batch)
{
	struct kobjc_class *cls;

	cls = list_entry(batch->last_class, struct kobjc_class, node);
	list_for_each_entry_continue(cls, &rt->classes, node) {
		int ret;

		if (kobjc_yield())
			return -EINTR;
		ret = check_ancestors(rt, cls);
		if (ret < 0)
			return ret;
		if (ret) {
			cls->flags |= KOBJC_CLASS_MISSING;
			kobjc_count(&rt->stats.missing, 1);
			continue;
		}
		ret = kobjc_class_take_name(rt, cls);
		if (ret)
			return ret;
	}
	return 0;
}

static int add_categories(struct kobjc_runtime *rt, struct arrival *arrival)
{
	struct kobjc_category_desc desc;
	int err = 0;
	u32 i;

	for (i = 0; i < arrival->desc.category_count && !err; i++) {
		err = kobjc_read(rt, &desc, arrival->desc.categories, i,
				 sizeof(desc));
		if (!err)
			err = kobjc_category_add(rt, arrival->image, &desc);
	}
	return err;
}

static int prepare_classes(struct kobjc_runtime *rt, struct arrival *arrival)
{
	u32 i;

	for (i = 0; i < arrival->desc.nonlazy_class_count; i++) {
		struct kobjc_class *cls;
		u64 address;
		int err;

		err = kobjc_read(rt, &address, arrival->desc.nonlazy_classes, i,
				 sizeof(address));
		if (err)
			return err;

		cls = kobjc_class_find(rt, address);
		if (!cls)
			return kobjc_refuse(rt, -ENOENT, address);
		if (kobjc_class_is_meta(cls) || !cls->image)
			return kobjc_refuse(rt, -EINVAL, address);
		if (cls->flags & KOBJC_CLASS_MISSING)
			continue;

		arrival->nonlazy[i] = cls;
		err = kobjc_realize_prepare(rt, cls);
		if (err)
			return err;
		err = kobjc_load_add_class(rt, arrival->image, cls);
		if (err)
			return err;
	}
	return 0;
}

/* The class that @category realizes for the sake of a +load, or NULL. */
static struct kobjc_class *forced_by(const struct kobjc_category *category)
{
	struct kobjc_class *meta = category->halves[KOBJC_META_HALF].cls;

	return category->nonlazy && meta ? meta->peer : NULL;
}

static bool attaches_now(const struct kobjc_extension *half)
{
	return half->cls && kobjc_class_is_realized(half->cls);
}

static int prepare_category(struct kobjc_runtime *rt,
			    struct kobjc_category *category)
{
	struct kobjc_class *forced = forced_by(category);
	int err = kobjc_yield();
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(category->halves) && !err; i++)
		if (attaches_now(&category->halves[i]))
			err = kobjc_extension_prepare(rt, &category->halves[i]);
	if (err || !forced)
		return err;

	err = kobjc_realize_prepare(rt, forced);
	if (err)
		return err;
	return kobjc_load_add_category(rt, category);
}

static int prepare_categories(struct kobjc_runtime *rt, struct arrival *arrival)
{
	struct kobjc_category *category = old_categories_end(arrival);

	list_for_each_entry_continue(category, &arrival->image->categories,
				     node) {
		int err = prepare_category(rt, category);

		if (err)
			return err;
	}
	return 0;
}

typedef int step_fn(struct kobjc_runtime *rt, struct arrival *arrival);

static int run_step(struct kobjc_runtime *rt, const struct batch *batch,
		    step_fn *step)
{
	int err = 0;
	u32 i;

	for (i = 0; i < batch->count && !err; i++) {
		if (kobjc_yield())
			return -EINTR;
		err = step(rt, &batch->arrivals[i]);
	}
	return err;
}

static int prepare(struct kobjc_runtime *rt, const struct batch *batch,
		   const struct kobjc_map_images *request)
{
	int err;
	u32 i;

	for (i = 0; i < batch->count; i++) {
		struct arrival *arrival = &batch->arrivals[i];

		err = kobjc_read(rt, &arrival->desc, request->images, i,
				 sizeof(arrival->desc));
		if (err)
			return err;
		arrival->extends = request->header.flags & KOBJC_MAP_EXTEND &&
				   kobjc_image_find(rt, arrival->desc.image);
	}

	err = run_step(rt, batch, add_image);
	err = err ?: run_step(rt, batch, unique_selectors);
	err = err ?: run_step(rt, batch, add_classes);
	err = err ?: name_classes(rt, batch);
	err = err ?: run_step(rt, batch, add_categories);
	err = err ?: run_step(rt, batch, prepare_classes);
	return err ?: run_step(rt, batch, prepare_categories);
}

static void commit_category(struct kobjc_runtime *rt,
			    struct kobjc_category *category)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(category->halves); i++) {
		struct kobjc_class *cls = category->halves[i].cls;

		/* The first category of a class attaches the later ones too. */
		if (attaches_now(&category->halves[i]) &&
		    !list_empty(&cls->unattached)) {
			kobjc_block_readers(rt);
			kobjc_journal_categories(rt, cls);
			kobjc_categories_attach(rt, cls);
			kobjc_flush_tree(rt, cls);
		}
	}
	if (forced_by(category))
		kobjc_realize_commit(rt, forced_by(category),
				     KOBJC_CAUSE_CATEGORY, category->name);
}

static void commit(struct kobjc_runtime *rt, struct arrival *arrival)
{
	struct kobjc_category *category = old_categories_end(arrival);
	u32 i;

	if (!arrival->extends)
		trace_kobjc_image_map(arrival->image->address,
				      arrival->image->path);

	for (i = 0; i < arrival->desc.nonlazy_class_count; i++) {
		kobjc_realize_commit(rt, arrival->nonlazy[i],
				     KOBJC_CAUSE_NONLAZY, "");
		cond_resched();
	}
	list_for_each_entry_continue(category, &arrival->image->categories,
				     node) {
		commit_category(rt, category);
		cond_resched();
	}
}

static void abort_realizations(struct kobjc_runtime *rt,
			       struct arrival *arrival)
{
	struct kobjc_category *category = old_categories_end(arrival);
	u32 i;

	if (!arrival->nonlazy)
		return;

	for (i = 0; i < arrival->desc.nonlazy_class_count; i++) {
		kobjc_realize_abort(rt, arrival->nonlazy[i]);
		cond_resched();
	}
	list_for_each_entry_continue(category, &arrival->image->categories,
				     node) {
		kobjc_realize_abort(rt, forced_by(category));
		cond_resched();
	}
}

static void undo_image(struct kobjc_runtime *rt, const struct arrival *arrival)
{
	struct list_head *categories = &arrival->image->categories;
	struct list_head *loads = &arrival->image->class_loads;
	LIST_HEAD(older_loads);

	list_cut_position(&older_loads, loads, arrival->last_load);
	kobjc_load_cancel_all(rt, loads);
	list_splice(&older_loads, loads);

	while (!list_is_last(arrival->last_category, categories)) {
		kobjc_category_remove(rt, list_last_entry(categories,
							  struct kobjc_category,
							  node));
		cond_resched();
	}
	if (!arrival->extends)
		kobjc_image_free(rt, arrival->image);
}

static void undo(struct kobjc_runtime *rt, const struct batch *batch)
{
	u32 i;

	for (i = 0; i < batch->count; i++)
		abort_realizations(rt, &batch->arrivals[i]);

	/* In one sweep, where removing each image would make one for each. */
	while (!list_is_last(batch->last_class, &rt->classes)) {
		kobjc_class_remove(rt,
				   list_last_entry(&rt->classes,
						   struct kobjc_class, node));
		cond_resched();
	}
	for (i = 0; i < batch->count && batch->arrivals[i].image; i++)
		undo_image(rt, &batch->arrivals[i]);

	kobjc_notices_drop_after(rt, batch->last_notice);
}

int kobjc_map_images(struct kobjc_runtime *rt, struct kobjc_map_images *request)
{
	struct batch batch = {
		.count = request->count,
		.last_class = rt->classes.prev,
		.last_notice = rt->notices.prev,
	};
	size_t size = batch.count * sizeof(*batch.arrivals);
	int err;
	u32 i;

	if (batch.count > KOBJC_MAX_IMAGES)
		return KOBJC_EXCEEDED(rt, IMAGES);
	if (request->header.flags & KOBJC_MAP_EXTEND && batch.count != 1)
		return -EINVAL;

	batch.arrivals = kobjc_alloc(rt, size);
	if (IS_ERR(batch.arrivals))
		return PTR_ERR(batch.arrivals);

	err = prepare(rt, &batch, request);
	if (err)
		undo(rt, &batch);

	for (i = 0; i < batch.count; i++) {
		struct arrival *arrival = &batch.arrivals[i];

		if (!err)
			commit(rt, arrival);
		kobjc_free(rt, arrival->nonlazy, nonlazy_size(arrival));
	}
	kobjc_free(rt, batch.arrivals, size);

	request->missing_count = rt->stats.missing;
	return err;
}
