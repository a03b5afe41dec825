// SPDX-License-Identifier: GPL-2.0-only
/*
 * Requests that change a class. Each blocks readers, makes the change, enters
 * it in the journal, and then sees to the caches of the classes that it affects.
 */

#include <linux/sched.h>

#include "base/reader.h"
#include "class/category.h"
#include "class/flush.h"
#include "class/journal.h"
#include "class/realize.h"
#include "class/slide.h"
#include "class/tracer.h"
#include "class/waiter.h"
#include "handlers.h"

static struct kobjc_class *get_class(struct kobjc_runtime *rt, u64 address)
{
	return kobjc_class_get(rt, address, KOBJC_CAUSE_CHANGE, "");
}

/* Makes known that @methods are new, or have new IMPs. */
static void publish(struct kobjc_runtime *rt,
		    const struct kobjc_method_ref *methods, unsigned int count)
{
	unsigned int i;

	for (i = 0; i < count; i++)
		kobjc_journal_method(rt, methods[i]);
	kobjc_update_caches(rt, methods, count);
}

static void set_imp(struct kobjc_runtime *rt, struct kobjc_method_ref method,
		    u64 imp)
{
	kobjc_block_readers(rt);
	WRITE_ONCE(method.entry->imp, imp);
	method.entry->changed = KOBJC_METHOD_SET;
	publish(rt, &method, 1);
}

static void exchange_imps(struct kobjc_runtime *rt,
			  struct kobjc_method_ref first,
			  struct kobjc_method_ref second)
{
	const struct kobjc_method_ref both[] = { first, second };
	u64 imp = first.entry->imp;

	kobjc_block_readers(rt);
	WRITE_ONCE(first.entry->imp, second.entry->imp);
	WRITE_ONCE(second.entry->imp, imp);
	first.entry->changed = KOBJC_METHOD_EXCHANGE;
	second.entry->changed = KOBJC_METHOD_EXCHANGE;
	publish(rt, both, ARRAY_SIZE(both));
}

static int add_method(struct kobjc_runtime *rt, struct kobjc_class *cls,
		      u32 sel, const struct kobjc_add_method *request)
{
	struct kobjc_lists_desc desc = { .methods = request->method,
					 .method_count = 1 };
	struct kobjc_extension *extension = kobjc_extension_add(rt, cls);
	struct kobjc_method_ref method;
	int err;

	if (IS_ERR(extension))
		return PTR_ERR(extension);

	err = kobjc_lists_init(rt, &extension->lists, &desc);
	if (!err)
		err = kobjc_lists_set_method(rt, &extension->lists, cls, sel,
					     request->imp);
	if (err) {
		kobjc_extension_remove(rt, extension);
		return err;
	}

	method.list = extension->lists.methods;
	method.entry = method.list->entries;
	kobjc_block_readers(rt);
	kobjc_search_add(extension);
	publish(rt, &method, 1);
	kobjc_flush_failures(rt, cls);
	return 0;
}

int kobjc_add_method(struct kobjc_runtime *rt, struct kobjc_add_method *request)
{
	struct kobjc_method_ref existing;
	struct kobjc_class *cls;
	int err;
	u32 sel;

	err = kobjc_selector_check(rt, request->selector, &sel);
	if (err)
		return err;
	cls = get_class(rt, request->cls);
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	request->existing = 0;
	request->previous_imp = 0;
	existing = kobjc_search_class(cls, sel, NULL);
	if (!existing.entry)
		return add_method(rt, cls, sel, request);

	request->existing = kobjc_method_address(existing);
	request->previous_imp = existing.entry->imp;
	if (request->header.flags & KOBJC_ADD_METHOD_REPLACE)
		set_imp(rt, existing, request->imp);
	return 0;
}

int kobjc_add_lists(struct kobjc_runtime *rt, struct kobjc_add_lists *request)
{
	struct kobjc_extension *extension;
	struct kobjc_class *cls;

	if (!request->protocols && !request->properties)
		return -EINVAL;
	cls = get_class(rt, request->cls);
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	extension = kobjc_extension_add(rt, cls);
	if (IS_ERR(extension))
		return PTR_ERR(extension);
	extension->lists.protocols = request->protocols;
	extension->lists.properties = request->properties;
	kobjc_journal_tree(rt, cls, KOBJC_CHANGED_LISTS);
	return 0;
}

static int get_method(struct kobjc_runtime *rt, u64 address,
		      struct kobjc_method_ref *method)
{
	*method = kobjc_method_find(rt, address);
	if (!method->entry)
		return kobjc_refuse(rt, -ENOENT, address);
	return kobjc_slides_check(rt, method->list->cls);
}

int kobjc_method_imp(struct kobjc_runtime *rt, struct kobjc_method_imp *request)
{
	struct kobjc_method_ref method, other;
	u64 previous;
	int err;

	err = get_method(rt, request->method, &method);
	if (err)
		return err;
	previous = method.entry->imp;

	switch (request->header.flags) {
	case 0:
		break;
	case KOBJC_METHOD_SET:
		set_imp(rt, method, request->imp);
		break;
	case KOBJC_METHOD_EXCHANGE:
		err = get_method(rt, request->other, &other);
		if (err)
			return err;
		exchange_imps(rt, method, other);
		break;
	default:
		return -EINVAL;
	}

	request->imp = previous;
	return 0;
}

/* Whether @top and its descendants may be moved below @super. */
static int check_move(struct kobjc_runtime *rt, struct kobjc_class *top,
		      struct kobjc_class *super)
{
	int descent = kobjc_class_depth(super) + 1 - kobjc_class_depth(top);
	struct kobjc_class *cls;

	for (cls = top; cls; cls = kobjc_subtree_next(top, cls)) {
		if (cls == super)
			return kobjc_refuse(rt, -ELOOP, cls->address);
		if (kobjc_class_is_meta(cls) == kobjc_class_is_meta(top) &&
		    (int)kobjc_class_depth(cls) + descent > KOBJC_MAX_DEPTH)
			return KOBJC_EXCEEDED(rt, DEPTH);
		if (kobjc_yield())
			return -EINTR;
	}
	return 0;
}

static void move(struct kobjc_runtime *rt, struct kobjc_class *half,
		 struct kobjc_class *super)
{
	kobjc_block_readers(rt);
	kobjc_journal_all(rt);
	kobjc_class_link(half, super);
	kobjc_flush_tree(rt, half);
	kobjc_tracer_choose(rt, half);
	/* One may be waiting for a class that is no longer an ancestor. */
	kobjc_wake_waiters(rt, NULL);
}

static int move_metaclass(struct kobjc_runtime *rt, struct kobjc_class *meta,
			  u64 address)
{
	struct kobjc_class *super = get_class(rt, address);
	int err;

	if (IS_ERR(super))
		return PTR_ERR(super);
	if (!kobjc_class_is_meta(super))
		return kobjc_refuse(rt, -EINVAL, meta->address);
	err = check_move(rt, meta, super);
	if (!err)
		move(rt, meta, super);
	return err;
}

/* Has a class that is not yet realized laid out after its new superclass. */
static int realize_below(struct kobjc_runtime *rt, struct kobjc_class *cls,
			 u64 address)
{
	u64 compiled = cls->ro.superclass;
	struct kobjc_class *super;
	int err;

	super = kobjc_superclass_get(rt, address, KOBJC_CAUSE_SUBCLASS);
	if (IS_ERR(super))
		return PTR_ERR(super);
	/* It is an ancestor of @super, as the caller will find. */
	if (kobjc_class_is_realized(cls))
		return 0;

	cls->ro.superclass = address;
	err = kobjc_realize(rt, cls, KOBJC_CAUSE_CHANGE, "");
	if (err)
		cls->ro.superclass = compiled;
	return err;
}

int kobjc_set_superclass(struct kobjc_runtime *rt,
			 struct kobjc_set_superclass *request)
{
	struct kobjc_class *cls = kobjc_class_find(rt, request->cls);
	struct kobjc_class *meta, *super;
	int err;

	if (cls && !kobjc_class_is_meta(cls) && !kobjc_class_is_realized(cls)) {
		err = realize_below(rt, cls, request->superclass);
		if (err)
			return err;
	}

	cls = get_class(rt, request->cls);
	if (IS_ERR(cls))
		return PTR_ERR(cls);
	if (kobjc_class_is_meta(cls))
		return move_metaclass(rt, cls, request->superclass);
	super = kobjc_superclass_get(rt, request->superclass,
				     KOBJC_CAUSE_SUBCLASS);
	if (IS_ERR(super))
		return PTR_ERR(super);

	/* A duplicate leaves the metaclass that it shares where it is. */
	meta = kobjc_next_half(cls);
	err = check_move(rt, cls, super);
	if (!err && meta)
		err = check_move(rt, meta, super->peer);
	if (err)
		return err;
	/* A root class's ivars begin with the isa, which it may share. */
	if (super->rw->instance_size >
	    max_t(u32, cls->rw->instance_start, sizeof(u64)))
		return kobjc_refuse(rt, -EOVERFLOW, cls->address);

	if (meta)
		move(rt, meta, super->peer);
	move(rt, cls, super);
	return 0;
}

int kobjc_set_version(struct kobjc_runtime *rt,
		      struct kobjc_set_version *request)
{
	struct kobjc_class *cls;
	int err;

	if (request->reserved)
		return -EINVAL;
	cls = get_class(rt, request->cls);
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	err = kobjc_class_add_ext(rt, cls);
	if (err)
		return err;
	cls->rw->ext->version = request->version;
	cls->rw->ext->kept = true;
	kobjc_arena_journal(rt, cls->address, KOBJC_CHANGED_VERSION);
	return 0;
}

int kobjc_flush(struct kobjc_runtime *rt, struct kobjc_subject *request)
{
	struct kobjc_class *cls, *half;

	if (request->cls) {
		cls = kobjc_class_find(rt, request->cls);
		if (!cls)
			return kobjc_refuse(rt, -ENOENT, request->cls);
		if (kobjc_class_is_realized(cls)) {
			kobjc_journal_tree(rt, cls, KOBJC_CHANGED_ALL);
			kobjc_flush_tree(rt, cls);
		}
		return 0;
	}

	kobjc_journal_all(rt);
	list_for_each_entry(cls, &rt->classes, node) {
		/* Duplicates share a metaclass, which is marked only once. */
		for (half = cls; half; half = kobjc_next_half(half))
			kobjc_flush_class(rt, half);
		cond_resched();
	}
	return 0;
}
