// SPDX-License-Identifier: GPL-2.0-only
/* Classes that are made at run time. */

#include "class/category.h"
#include "class/initialize.h"
#include "class/journal.h"
#include "class/realize.h"
#include "class/remove.h"
#include "class/trace.h"
#include "class/tracer.h"
#include "handlers.h"

int kobjc_allocate_pair(struct kobjc_runtime *rt,
			struct kobjc_allocate_pair *request)
{
	struct kobjc_class *cls, *super = NULL;
	const char *name;
	int err;

	if (request->superclass)
		super = kobjc_superclass_get(rt, request->superclass,
					     KOBJC_CAUSE_SUBCLASS);
	if (IS_ERR(super))
		return PTR_ERR(super);

	name = kobjc_read_name(rt, request->name);
	if (IS_ERR(name))
		return PTR_ERR(name);
	cls = kobjc_class_find_named(rt, name);
	if (cls)
		return kobjc_refuse(rt, -EEXIST, cls->address);

	cls = kobjc_class_add_pair(rt, request->cls, request->metaclass, name);
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	cls->flags = KOBJC_CLASS_ALLOCATED | KOBJC_CLASS_CONSTRUCTING;
	if (super) {
		cls->ro.superclass = super->address;
		cls->ro.instance_start = super->rw->instance_size;
		cls->ro.instance_size = super->rw->instance_size;
	} else {
		cls->flags |= KOBJC_CLASS_ROOT;
		cls->ro.instance_size = sizeof(u64);
	}

	err = kobjc_realize(rt, cls, KOBJC_CAUSE_ALLOCATED, "");
	if (err) {
		kobjc_class_remove(rt, cls);
		return err;
	}
	kobjc_class_describe(cls, &request->info);
	return 0;
}

static struct kobjc_class *find_allocated(struct kobjc_runtime *rt, u64 address)
{
	struct kobjc_class *cls = kobjc_class_find(rt, address);

	if (!cls)
		return ERR_PTR(kobjc_refuse(rt, -ENOENT, address));
	if (!(cls->flags & KOBJC_CLASS_ALLOCATED))
		return ERR_PTR(kobjc_refuse(rt, -EINVAL, address));
	return cls;
}

int kobjc_register_pair(struct kobjc_runtime *rt,
			struct kobjc_register_pair *request)
{
	struct kobjc_class *cls = find_allocated(rt, request->cls);
	int err;

	if (IS_ERR(cls))
		return PTR_ERR(cls);
	if (!(cls->flags & KOBJC_CLASS_CONSTRUCTING))
		return kobjc_refuse(rt, -EALREADY, cls->address);
	if (request->instance_size > KOBJC_MAX_INSTANCE_SIZE)
		return KOBJC_EXCEEDED(rt, INSTANCE_SIZE);
	if (request->reserved ||
	    request->instance_size < cls->rw->instance_size)
		return kobjc_refuse(rt, -EINVAL, cls->address);

	err = kobjc_class_take_name(rt, cls);
	if (err)
		return err;
	cls->flags &= ~KOBJC_CLASS_CONSTRUCTING;
	cls->rw->instance_size = request->instance_size;
	return 0;
}

static bool has_subclasses(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw *subclass;
	struct kobjc_class *other;

	/* A root class has its own metaclass among its subclasses. */
	hlist_for_each_entry(subclass, &cls->rw->subclasses, sibling)
		if (subclass->cls != cls->peer)
			return true;
	if (!cls->has_mapped_subclass)
		return false;

	/* One that is not realized is in no tree. */
	list_for_each_entry(other, &rt->classes, node) {
		if (kobjc_class_super(rt, other) == cls)
			return true;
		cond_resched();
	}
	return false;
}

int kobjc_dispose_pair(struct kobjc_runtime *rt, struct kobjc_subject *request)
{
	struct kobjc_class *cls = find_allocated(rt, request->cls), *half;

	if (IS_ERR(cls))
		return PTR_ERR(cls);

	for (half = cls; half; half = kobjc_next_half(half))
		if (has_subclasses(rt, half) || half->duplicates)
			return kobjc_refuse(rt, -EBUSY, cls->address);
	if (kobjc_initialize_peek(cls->peer) == KOBJC_INIT_RUNNING)
		return kobjc_refuse(rt, -EBUSY, cls->address);
	if (request->header.flags & KOBJC_DISPOSE_CHECK)
		return 0;

	for (half = cls; half; half = kobjc_next_half(half))
		kobjc_journal_removal(rt, half);
	kobjc_class_remove(rt, cls);
	return 0;
}

/* All that may fail. What a failure leaves behind goes with the class. */
static int prepare_duplicate(struct kobjc_runtime *rt, struct kobjc_class *cls,
			     const struct kobjc_lists_desc *lists)
{
	int err = kobjc_lists_init(rt, &cls->ro.lists, lists);

	err = err ?: kobjc_class_add_rw(rt, cls);
	err = err ?: kobjc_class_add_ext(rt, cls);
	err = err ?: kobjc_lists_read(rt, &cls->ro.lists, cls);
	return err ?: kobjc_class_take_name(rt, cls);
}

int kobjc_duplicate(struct kobjc_runtime *rt, struct kobjc_duplicate *request)
{
	struct kobjc_class *original, *cls;
	const char *name;
	int err;

	original =
		kobjc_superclass_get(rt, request->original, KOBJC_CAUSE_QUERY);
	if (IS_ERR(original))
		return PTR_ERR(original);

	name = kobjc_read_name(rt, request->name);
	if (IS_ERR(name))
		return PTR_ERR(name);
	cls = kobjc_class_add_duplicate(rt, request->cls, original->peer, name);
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	err = prepare_duplicate(rt, cls, &request->lists);
	if (err) {
		kobjc_class_remove(rt, cls);
		return err;
	}

	cls->flags |= original->flags & KOBJC_CLASS_DESCRIBED_FLAGS;
	cls->flags |= KOBJC_CLASS_ALLOCATED;
	cls->rw->instance_start = original->rw->instance_start;
	cls->rw->instance_size = original->rw->instance_size;
	cls->rw->ext->kept = true;
	if (original->rw->ext)
		cls->rw->ext->version = original->rw->ext->version;

	kobjc_class_set_realized(rt, cls);
	kobjc_class_link(cls, original->rw->super);
	kobjc_tracer_choose(rt, cls);
	trace_kobjc_realize(cls, KOBJC_CAUSE_ALLOCATED, original->name);
	kobjc_class_describe(cls, &request->info);
	return 0;
}
