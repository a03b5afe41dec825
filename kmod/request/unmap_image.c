// SPDX-License-Identifier: GPL-2.0-only
/* unmap_image: removes all that an image brought. */

#include <linux/sched.h>

#include "class/image.h"
#include "class/journal.h"
#include "class/notice.h"
#include "class/remove.h"
#include "class/trace.h"
#include "handlers.h"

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

int kobjc_unmap_image(struct kobjc_runtime *rt,
		      struct kobjc_unmap_image *request)
{
	struct kobjc_image *image = kobjc_image_find(rt, request->image);

	if (!image)
		return kobjc_refuse(rt, -ENOENT, request->image);

	trace_kobjc_image_unmap(image->address, image->path);
	kobjc_journal_all(rt);
	remove_image(rt, image);
	return 0;
}
