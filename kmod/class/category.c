// SPDX-License-Identifier: GPL-2.0-only
/*
 * A category is first queued on its class. Attaching it takes two steps, so
 * that a request can be all or nothing: kobjc_extension_prepare() does what may
 * fail and changes no answer, and kobjc_categories_attach() does the rest.
 */

#include <linux/sched.h>

#include "base/reader.h"
#include "category.h"
#include "flush.h"
#include "image.h"
#include "load.h"
#include "notice.h"
#include "trace.h"

int kobjc_class_add_ext(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw_ext *ext;

	if (cls->rw->ext)
		return 0;

	ext = kobjc_alloc(rt, sizeof(*ext));
	if (IS_ERR(ext))
		return PTR_ERR(ext);
	INIT_LIST_HEAD(&ext->extensions);
	/* Pairs with the READ_ONCE() in a reader's search. */
	smp_store_release(&cls->rw->ext, ext);
	kobjc_count(&rt->stats.extended, 1);
	return 0;
}

void kobjc_class_free_ext(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw_ext *ext = cls->rw->ext;

	if (!ext)
		return;
	kobjc_extensions_drop(rt, &ext->extensions);
	WRITE_ONCE(cls->rw->ext, NULL);
	kobjc_free(rt, ext, sizeof(*ext));
	kobjc_count(&rt->stats.extended, -1);
}

/* Frees an rw_ext that has nothing left to hold. */
void kobjc_class_trim_ext(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw_ext *ext = cls->rw ? cls->rw->ext : NULL;

	if (!ext || ext->kept || !list_empty(&ext->extensions))
		return;
	kobjc_block_readers(rt);
	kobjc_class_free_ext(rt, cls);
}

/* Puts an empty extension, which the class owns, in front of its others. */
struct kobjc_extension *kobjc_extension_add(struct kobjc_runtime *rt,
					    struct kobjc_class *cls)
{
	struct kobjc_extension *extension;
	int err;

	err = kobjc_class_add_ext(rt, cls);
	if (err)
		return ERR_PTR(err);
	if (cls->rw->ext->additions >= KOBJC_MAX_ADDITIONS)
		return ERR_PTR(KOBJC_EXCEEDED(rt, ADDITIONS));

	extension = kobjc_alloc(rt, sizeof(*extension));
	if (IS_ERR(extension)) {
		kobjc_class_trim_ext(rt, cls);
		return extension;
	}
	extension->cls = cls;
	list_add(&extension->node, &cls->rw->ext->extensions);
	cls->rw->ext->additions++;
	return extension;
}

static void drop(struct kobjc_runtime *rt, struct kobjc_extension *extension)
{
	struct kobjc_category *category = extension->category;

	list_del(&extension->node);
	kobjc_search_remove(extension);
	kobjc_lists_forget(rt, &extension->lists);

	if (!category) {
		extension->cls->rw->ext->additions--;
		kobjc_free(rt, extension, sizeof(*extension));
		return;
	}
	extension->cls = NULL;
	kobjc_load_cancel(rt, &category->load);
}

/* Takes an extension from its class. The caller sees to the caches. */
void kobjc_extension_remove(struct kobjc_runtime *rt,
			    struct kobjc_extension *extension)
{
	struct kobjc_class *cls = extension->cls;

	kobjc_block_readers(rt);
	drop(rt, extension);
	kobjc_class_trim_ext(rt, cls);
}

/* Empties a list of a class that is going. Its categories stay, unattached. */
void kobjc_extensions_drop(struct kobjc_runtime *rt,
			   struct list_head *extensions)
{
	struct kobjc_extension *extension, *next;

	list_for_each_entry_safe(extension, next, extensions, node) {
		drop(rt, extension);
		cond_resched();
	}
}

/* The class must have an rw record. */
int kobjc_extension_prepare(struct kobjc_runtime *rt,
			    struct kobjc_extension *extension)
{
	int err = kobjc_yield() ?: kobjc_class_add_ext(rt, extension->cls);

	return err ?: kobjc_lists_read(rt, &extension->lists, extension->cls);
}

static void notice_replaced(struct kobjc_runtime *rt,
			    const struct kobjc_extension *extension)
{
	u32 i;

	for (i = 0; i < extension->lists.method_count && !kobjc_yield(); i++) {
		u32 sel = extension->lists.methods->entries[i].sel;

		/* One +load never hides another. */
		if (sel != rt->selectors.load &&
		    kobjc_search_class(extension->cls, sel, NULL).entry)
			kobjc_notice_add(rt, KOBJC_NOTICE_REPLACED,
					 extension->cls,
					 kobjc_selector_address(rt, sel),
					 extension->category->name);
	}
}

/*
 * Attaches all that is queued on a realized class. It has been prepared. The
 * caller blocks readers, unless the class is being realized.
 */
void kobjc_categories_attach(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_extension *extension, *next;

	list_for_each_entry_safe(extension, next, &cls->unattached, node) {
		if (rt->flags & KOBJC_CREATE_NOTICE_SETUP)
			kobjc_notice_add(rt, KOBJC_NOTICE_ATTACHED, cls, 0,
					 extension->category->name);
		if (rt->flags & KOBJC_CREATE_NOTICE_REPLACED)
			notice_replaced(rt, extension);

		list_move(&extension->node, &cls->rw->ext->extensions);
		kobjc_search_add(extension);
		trace_kobjc_attach(cls, extension->category->name);
		cond_resched();
	}
}

/* Returns a category that extends nothing yet, or an error. */
struct kobjc_category *kobjc_category_alloc(struct kobjc_runtime *rt,
					    struct kobjc_image *image,
					    u64 address, const char *name)
{
	struct kobjc_category *category;

	if (rt->stats.categories >= KOBJC_MAX_CATEGORIES)
		return ERR_PTR(KOBJC_EXCEEDED(rt, CATEGORIES));

	name = kobjc_strdup(rt, name);
	if (IS_ERR(name))
		return ERR_CAST(name);

	category = kobjc_alloc(rt, sizeof(*category));
	if (IS_ERR(category)) {
		kobjc_free_string(rt, name);
		return category;
	}
	category->image = image;
	category->address = address;
	category->name = name;
	category->halves[0].category = category;
	category->halves[KOBJC_META_HALF].category = category;
	list_add_tail(&category->node, &image->categories);
	kobjc_count(&rt->stats.categories, 1);
	return category;
}

static int queue(struct kobjc_runtime *rt, struct kobjc_extension *half,
		 struct kobjc_class *cls, const struct kobjc_lists_desc *desc)
{
	int err = kobjc_lists_init(rt, &half->lists, desc);

	if (!err &&
	    (desc->method_count || desc->protocols || desc->properties)) {
		half->cls = cls;
		list_add_tail(&half->node, &cls->unattached);
	}
	return err;
}

/* Queues a category. What a failure leaves behind goes with the image. */
int kobjc_category_add(struct kobjc_runtime *rt, struct kobjc_image *image,
		       const struct kobjc_category_desc *desc)
{
	struct kobjc_category *category;
	struct kobjc_class *cls;
	const char *name;
	int err;

	if (!desc->category || desc->reserved ||
	    desc->flags & ~KOBJC_CATEGORY_NONLAZY)
		return kobjc_refuse(rt, -EINVAL, desc->category);
	if (!desc->cls)
		return 0;

	cls = kobjc_class_find(rt, desc->cls);
	if (!cls)
		return kobjc_refuse(rt, -ENOENT, desc->cls);
	if (cls->flags & (KOBJC_CLASS_META | KOBJC_CLASS_DUPLICATE))
		return kobjc_refuse(rt, -EINVAL, desc->cls);
	if (cls->flags & KOBJC_CLASS_MISSING)
		return 0;

	name = kobjc_read_name(rt, desc->name);
	if (IS_ERR(name))
		return PTR_ERR(name);
	category = kobjc_category_alloc(rt, image, desc->category, name);
	if (IS_ERR(category))
		return PTR_ERR(category);
	category->nonlazy = desc->flags & KOBJC_CATEGORY_NONLAZY;

	err = queue(rt, &category->halves[0], cls, &desc->lists);
	if (err)
		return err;
	return queue(rt, &category->halves[KOBJC_META_HALF], cls->peer,
		     &desc->meta_lists);
}

/* The methods that it hid come back. */
void kobjc_category_remove(struct kobjc_runtime *rt,
			   struct kobjc_category *category)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(category->halves); i++) {
		struct kobjc_class *cls = category->halves[i].cls;

		if (!cls)
			continue;
		kobjc_extension_remove(rt, &category->halves[i]);
		if (kobjc_class_is_realized(cls))
			kobjc_flush_tree(rt, cls);
	}

	list_del(&category->node);
	kobjc_count(&rt->stats.categories, -1);
	kobjc_free_string(rt, category->name);
	kobjc_free(rt, category, sizeof(*category));
}
