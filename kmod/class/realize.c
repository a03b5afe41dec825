// SPDX-License-Identifier: GPL-2.0-only
/*
 * Realization makes a class and its metaclass usable, ancestors first.
 *
 * kobjc_realize_prepare() does all that may fail: it allocates, reads method
 * lists and lays out ivars, and links nothing. Before the lock is dropped the
 * caller commits, which cannot fail, or aborts. So a request that realizes many
 * classes can be all or nothing.
 *
 * Both steps walk up the chain and work down it. Until a class is linked, its
 * sibling node is free to serve as the stack.
 */

#include <linux/sched.h>

#include "base/runtime.h"
#include "category.h"
#include "notice.h"
#include "realize.h"
#include "remove.h"
#include "slide.h"
#include "trace.h"
#include "tracer.h"

static void push(struct hlist_head *stack, struct kobjc_class *cls)
{
	hlist_add_head(&cls->rw->sibling, stack);
}

static struct kobjc_class *pop(struct hlist_head *stack)
{
	struct kobjc_class_rw *rw;

	rw = hlist_entry_safe(stack->first, struct kobjc_class_rw, sibling);
	if (!rw)
		return NULL;
	hlist_del_init(&rw->sibling);
	return rw->cls;
}

/* Returns the class at @address if it may have subclasses, or an error. */
struct kobjc_class *kobjc_superclass_find(struct kobjc_runtime *rt, u64 address)
{
	struct kobjc_class *super = kobjc_class_find(rt, address);

	if (!super)
		return ERR_PTR(kobjc_refuse(rt, -ENOENT, address));
	if (super->flags & (KOBJC_CLASS_META | KOBJC_CLASS_CONSTRUCTING))
		return ERR_PTR(kobjc_refuse(rt, -EINVAL, address));
	return super;
}

/*
 * Gives rw records to @cls and to each ancestor that lacks them, and stacks
 * those classes. Mapping has ruled out a cycle, and no class names a superclass
 * that has been removed.
 */
static int stack_chain(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       struct hlist_head *stack)
{
	unsigned int depth = 0;

	while (cls && !cls->rw) {
		struct kobjc_class *super = kobjc_class_super(rt, cls);
		int err;

		if (cls->flags & KOBJC_CLASS_MISSING)
			return kobjc_refuse(rt, -ENOENT, cls->address);
		if (++depth > KOBJC_MAX_DEPTH)
			return KOBJC_EXCEEDED(rt, DEPTH);

		err = kobjc_class_add_rw(rt, cls);
		if (err)
			return err;
		push(stack, cls);
		err = kobjc_class_add_rw(rt, cls->peer);
		if (err)
			return err;

		cls->rw->super = super;
		cls->peer->rw->super = super ? super->peer : cls;
		cls = super;
	}

	/* Below a duplicate, the two chains can differ in length. */
	if (cls)
		depth += max(kobjc_class_depth(cls),
			     kobjc_class_depth(cls->peer));
	return depth > KOBJC_MAX_DEPTH ? KOBJC_EXCEEDED(rt, DEPTH) : 0;
}

static int read_lists(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_extension *extension;
	int err;

	list_for_each_entry(extension, &cls->unattached, node) {
		err = kobjc_extension_prepare(rt, extension);
		if (err)
			return err;
	}
	return kobjc_lists_read(rt, &cls->ro.lists, cls);
}

static int prepare_pair(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	int err = kobjc_yield();

	err = err ?: read_lists(rt, cls);
	err = err ?: read_lists(rt, cls->peer);
	return err ?: kobjc_lay_out(rt, cls);
}

/* @cls is not a metaclass. The caller must abort, if this fails. */
int kobjc_realize_prepare(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	HLIST_HEAD(stack);
	int err;

	lockdep_assert_held(&rt->lock);

	if (cls->rw)
		return 0;

	err = stack_chain(rt, cls, &stack);
	while ((cls = pop(&stack)))
		if (!err)
			err = prepare_pair(rt, cls);
	return err;
}

/* Does nothing to a class that has not been prepared, or is realized. */
void kobjc_realize_abort(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	while (cls && cls->rw && !kobjc_class_is_realized(cls)) {
		struct kobjc_class *super = cls->rw->super;

		kobjc_class_free_rw(rt, cls->peer);
		kobjc_class_free_rw(rt, cls);
		cls = super;
		cond_resched();
	}
}

static void commit_half(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	kobjc_class_set_realized(rt, cls);
	kobjc_class_link(cls, cls->rw->super);
	kobjc_tracer_choose(rt, cls);
	/* Nothing can have been cached yet, so there is nothing to flush. */
	kobjc_categories_attach(rt, cls);
}

/* @detail names the selector, category or subclass behind the cause, or is "". */
void kobjc_realize_commit(struct kobjc_runtime *rt, struct kobjc_class *cls,
			  enum kobjc_cause cause, const char *detail)
{
	struct kobjc_class *next;
	HLIST_HEAD(stack);

	for (next = cls; next && !kobjc_class_is_realized(next);
	     next = next->rw->super)
		push(&stack, next);

	while ((next = pop(&stack))) {
		struct kobjc_class *super = next->rw->super;

		if (super)
			next->flags |= super->flags &
				       KOBJC_CLASS_INHERITED_FLAGS;

		if (next == cls)
			trace_kobjc_realize(next, cause, detail);
		else
			trace_kobjc_realize(next, KOBJC_CAUSE_SUBCLASS,
					    cls->name);
		if (rt->flags & KOBJC_CREATE_NOTICE_SETUP)
			kobjc_notice_add(rt, KOBJC_NOTICE_REALIZED, next, 0,
					 "");

		commit_half(rt, next);
		commit_half(rt, next->peer);
		cond_resched();
	}
}

/* Realizes a class or a metaclass, unless that has been done. */
int kobjc_realize(struct kobjc_runtime *rt, struct kobjc_class *cls,
		  enum kobjc_cause cause, const char *detail)
{
	int err;

	cls = kobjc_class_nonmeta(cls);
	if (kobjc_class_is_realized(cls))
		return 0;
	err = kobjc_may_change(rt);
	if (err)
		return err;

	err = kobjc_realize_prepare(rt, cls);
	if (err)
		kobjc_realize_abort(rt, cls);
	else
		kobjc_realize_commit(rt, cls, cause, detail);
	return err;
}

/* Returns the class at @address, realized and ready for use, or an error. */
struct kobjc_class *kobjc_class_get(struct kobjc_runtime *rt, u64 address,
				    enum kobjc_cause cause, const char *detail)
{
	struct kobjc_class *cls = kobjc_class_find(rt, address);
	int err;

	if (!cls)
		return ERR_PTR(kobjc_refuse(rt, -ENOENT, address));

	err = kobjc_realize(rt, cls, cause, detail);
	if (!err)
		err = kobjc_slides_check(rt, cls);
	return err ? ERR_PTR(err) : cls;
}

/* Likewise, for a class that may have subclasses. */
struct kobjc_class *kobjc_superclass_get(struct kobjc_runtime *rt, u64 address,
					 enum kobjc_cause cause)
{
	struct kobjc_class *cls = kobjc_superclass_find(rt, address);

	return IS_ERR(cls) ? cls : kobjc_class_get(rt, address, cause, "");
}
