// SPDX-License-Identifier: GPL-2.0-only
/*
 * Handles, and copy-on-write of the runtime behind them.
 *
 * A fork gives the child a handle to the parent's runtime, and freezes that.
 * All who share a frozen runtime get the same answers from it, so a miss may
 * fill its caches for all of them. A request that would change an answer first
 * gives its process a copy, or thaws the runtime if the others have gone.
 */

#include <linux/mm.h>
#include <linux/pid.h>
#include <linux/random.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "class/flush.h"
#include "class/journal.h"
#include "class/tracer.h"
#include "clone.h"
#include "handle.h"
#include "lifecycle.h"
#include "lookup.h"
#include "request.h"

/* Uncached lookups that take about as long as a copy: fixed, and by class. */
#define UNCACHED_BASE 256
#define UNCACHED_PER_CLASS 4

/* Takes over the caller's reference to @rt, whatever the outcome. */
static struct kobjc_handle *alloc_handle(struct kobjc_runtime *rt)
{
	struct kobjc_handle *handle;

	if (IS_ERR(rt))
		return ERR_CAST(rt);

	handle = kzalloc(sizeof(*handle), KOBJC_GFP);
	if (!handle) {
		kobjc_runtime_put(rt);
		return ERR_PTR(-ENOMEM);
	}
	kref_init(&handle->ref);
	handle->cookie = get_random_u64() | 1;
	init_rwsem(&handle->lock);
	init_rwsem(&handle->view_lock);
	INIT_LIST_HEAD(&handle->views);
	RCU_INIT_POINTER(handle->rt, rt);
	return handle;
}

/* Returns a handle that belongs to no address space yet, or an error. */
struct kobjc_handle *
kobjc_handle_create(struct kobjc_create *request,
		    const struct kobjc_process_ops *process,
		    unsigned long max_bytes)
{
	struct kobjc_handle *handle;

	handle =
		alloc_handle(kobjc_runtime_create(request, process, max_bytes));
	if (!IS_ERR(handle))
		request->header.cookie = handle->cookie;
	return handle;
}

/* The caller holds the lock, or has not yet shown the handle to anyone. */
void kobjc_handle_bind(struct kobjc_handle *handle)
{
	/* Pins the address alone, so that no other mm can come to have it. */
	mmgrab(current->mm);
	WRITE_ONCE(handle->mm, current->mm);
	/* Pairs with the acquire in show_fdinfo(). */
	smp_store_release(&handle->owner, get_pid(task_tgid(current)));
}

static void release(struct kref *ref)
{
	struct kobjc_handle *handle = container_of(ref, typeof(*handle), ref);

	kobjc_runtime_put(rcu_dereference_protected(handle->rt, true));
	if (handle->mm)
		mmdrop(handle->mm);
	put_pid(handle->owner);
	kfree(handle);
}

void kobjc_handle_put(struct kobjc_handle *handle)
{
	kref_put(&handle->ref, release);
}

/* A file may be mapped any number of times. */
void kobjc_handle_add_view(struct kobjc_handle *handle, struct kobjc_view *view)
{
	down_write(&handle->view_lock);
	list_move(&view->node, &handle->views);
	up_write(&handle->view_lock);
}

void kobjc_handle_remove_view(struct kobjc_handle *handle,
			      struct kobjc_view *view)
{
	down_write(&handle->view_lock);
	list_del(&view->node);
	up_write(&handle->view_lock);
}

/* Whether nothing in @rt belongs to one side of a fork. */
static bool can_freeze(struct kobjc_handle *handle, struct kobjc_runtime *rt)
{
	/* Pairs with wait(). Without a waiter, nobody else is inside @rt. */
	return !atomic_read_acquire(&handle->waiters) && !rt->initializing &&
	       list_empty(&rt->loaders) && list_empty(&rt->notices) &&
	       !rcu_access_pointer(rt->tracer);
}

/* Returns a reference to the runtime that a child starts with, or an error. */
static struct kobjc_runtime *inherit(struct kobjc_handle *parent,
				     struct kobjc_header *request)
{
	struct kobjc_runtime *rt = kobjc_handle_runtime(parent), *copy;
	int err;

	if (!rt->frozen && can_freeze(parent, rt))
		WRITE_ONCE(rt->frozen, true);
	if (rt->frozen) {
		kref_get(&rt->ref);
		return rt;
	}

	err = kobjc_lock(rt, request);
	if (err)
		return ERR_PTR(err);
	copy = kobjc_runtime_clone(rt);
	kobjc_unlock(rt);
	return copy;
}

/* Returns a handle that belongs to no address space yet, or an error. */
struct kobjc_handle *kobjc_handle_clone(struct kobjc_handle *parent,
					struct kobjc_clone *request)
{
	struct kobjc_handle *child;
	struct kobjc_runtime *rt;

	if (down_write_killable(&parent->lock))
		return ERR_PTR(-EINTR);
	rt = inherit(parent, &request->header);
	up_write(&parent->lock);

	child = alloc_handle(rt);
	if (!IS_ERR(child))
		request->cookie = child->cookie;
	return child;
}

/* Gives a clone to the caller's address space, and its calls to this thread. */
static int adopt(struct kobjc_handle *handle, struct kobjc_header *request)
{
	struct kobjc_runtime *rt;
	int err = 0;

	/* Also keeps a stranger away from the lock of a handle in use. */
	if (READ_ONCE(handle->mm))
		return -EPERM;
	if (down_write_killable(&handle->lock))
		return -EINTR;

	rt = kobjc_handle_runtime(handle);
	if (handle->mm)
		err = -EPERM;
	else if (!rt->frozen)
		err = kobjc_runtime_adopt(rt, request);
	if (!err)
		kobjc_handle_bind(handle);
	up_write(&handle->lock);
	return err;
}

/* Whether the caller's handle is the last. Only its own fork could add one. */
static bool is_last(struct kobjc_runtime *rt)
{
	if (kref_read(&rt->ref) > 1)
		return false;
	/* Pairs with the release in the other handles' kref_put(). */
	smp_acquire__after_ctrl_dep();
	return true;
}

/*
 * A thread may read a bucket's selector from an old page and its IMP from the
 * new one. So the two arenas have to stay equal until the old one is unmapped:
 * the caller holds its lock, and making the copy has blocked its readers.
 */
static void replace(struct kobjc_handle *handle, struct kobjc_runtime *copy)
{
	struct kobjc_view *view;

	lockdep_assert_held(&kobjc_handle_runtime(handle)->lock);

	down_write(&handle->view_lock);
	list_for_each_entry(view, &handle->views, node) {
		unmap_mapping_range(&view->mapping, 0, 0, true);
		cond_resched();
	}
	rcu_assign_pointer(handle->rt, copy);
	up_write(&handle->view_lock);
}

/* Leaves @handle with a runtime that it may change, or else as it was. */
static int unshare(struct kobjc_handle *handle, struct kobjc_header *request)
{
	struct kobjc_runtime *rt = kobjc_handle_runtime(handle), *copy;
	int err;

	lockdep_assert_held_write(&handle->lock);

	atomic_long_set(&handle->uncached, 0);
	if (is_last(rt))
		WRITE_ONCE(rt->frozen, false);
	if (!rt->frozen)
		return 0;

	err = kobjc_lock(rt, request);
	if (err)
		return err;
	copy = kobjc_runtime_clone(rt);
	if (!IS_ERR(copy))
		replace(handle, copy);
	kobjc_unlock(rt);

	if (IS_ERR(copy))
		return PTR_ERR(copy);
	kobjc_runtime_put(rt);
	return 0;
}

static int start_trace(struct kobjc_runtime *rt, struct kobjc_tracer *tracer,
		       struct kobjc_header *request)
{
	int err = kobjc_lock(rt, request);

	if (err)
		return err;
	err = kobjc_tracer_start(rt, tracer);
	if (!err) {
		/* The process may be sending from a memo, in place of a table. */
		kobjc_journal_all(rt);
		kobjc_flush_traced(rt);
	}
	kobjc_unlock(rt);
	return err;
}

/* Ends the sharing first, so that the trace neither shows nor slows the others. */
int kobjc_handle_trace(struct kobjc_handle *handle, struct kobjc_tracer *tracer,
		       struct kobjc_header *request)
{
	int err;

	if (down_write_killable(&handle->lock))
		return -EINTR;
	err = unshare(handle, request);
	downgrade_write(&handle->lock);
	if (!err)
		err = start_trace(kobjc_handle_runtime(handle), tracer,
				  request);
	up_read(&handle->lock);
	return err;
}

/* These either change nothing, or ask kobjc_may_change() before they do. */
static bool can_run_frozen(unsigned int command,
			   const union kobjc_request *request)
{
	switch (command) {
	case KOBJC_IOC_LOOKUP:
	case KOBJC_IOC_GET_SELECTOR:
	case KOBJC_IOC_GET_CLASS:
	case KOBJC_IOC_LIST:
	case KOBJC_IOC_NOTICE:
		return true;
	case KOBJC_IOC_METHOD_IMP:
		return !request->header.flags;
	default:
		return false;
	}
}

/*
 * A resolver is one process's code, so a failure that follows one is not cached
 * for the others. A process that keeps meeting those is better off with a copy.
 */
static bool is_worth_a_copy(struct kobjc_handle *handle,
			    struct kobjc_runtime *rt,
			    const struct kobjc_lookup *request)
{
	unsigned long classes = READ_ONCE(rt->stats.classes);

	if (!READ_ONCE(rt->frozen) || !kobjc_lookup_follows_resolver(request))
		return false;
	return is_last(rt) ||
	       atomic_long_inc_return(&handle->uncached) >
		       UNCACHED_BASE + UNCACHED_PER_CLASS * classes;
}

/*
 * Does without the handle's lock. A fork or a copy that waits for a stalled
 * request to drop that would keep every later request waiting behind it.
 */
static bool look_up_unlocked(struct kobjc_handle *handle,
			     struct kobjc_lookup *request)
{
	struct kobjc_runtime *rt;
	bool answered;

	down_read(&handle->view_lock);
	rt = kobjc_handle_runtime(handle);
	answered = !is_worth_a_copy(handle, rt, request) &&
		   kobjc_lookup_unlocked(rt, request);
	up_read(&handle->view_lock);
	return answered;
}

/* Returns -EROFS, having changed nothing, if the runtime has to be unshared. */
static int run_frozen(struct kobjc_handle *handle, struct kobjc_runtime *rt,
		      unsigned int command, union kobjc_request *request)
{
	if (is_last(rt) || !can_run_frozen(command, request))
		return -EROFS;
	if (command == KOBJC_IOC_LOOKUP &&
	    is_worth_a_copy(handle, rt, &request->lookup))
		return -EROFS;
	return kobjc_request_run(rt, command, request);
}

/* Sleeps without the lock, because the thread that it waits for may fork. */
static int wait(struct kobjc_handle *handle, union kobjc_request *request)
{
	struct kobjc_runtime *rt;
	int err;

	if (down_read_killable(&handle->lock))
		return -EINTR;
	rt = kobjc_handle_runtime(handle);
	if (rt->frozen) {
		/* No +initialize is running there, so this does not sleep. */
		err = kobjc_request_run(rt, KOBJC_IOC_WAIT, request);
		up_read(&handle->lock);
		return err;
	}

	atomic_inc(&handle->waiters);
	up_read(&handle->lock);
	err = kobjc_request_run(rt, KOBJC_IOC_WAIT, request);
	/* Pairs with the acquire in can_freeze(). */
	atomic_dec_return_release(&handle->waiters);
	return err;
}

/* The caller has checked the request's format, and its right to the handle. */
int kobjc_handle_run(struct kobjc_handle *handle, unsigned int command,
		     union kobjc_request *request)
{
	struct kobjc_runtime *rt;
	int err;

	if (command == KOBJC_IOC_ADOPT)
		return adopt(handle, &request->header);
	if (command == KOBJC_IOC_WAIT)
		return wait(handle, request);
	if (command == KOBJC_IOC_LOOKUP &&
	    look_up_unlocked(handle, &request->lookup))
		return 0;

	if (down_read_killable(&handle->lock))
		return -EINTR;
	rt = kobjc_handle_runtime(handle);
	if (rt->frozen)
		err = run_frozen(handle, rt, command, request);
	else
		err = kobjc_request_run(rt, command, request);
	up_read(&handle->lock);
	if (err != -EROFS)
		return err;

	if (down_write_killable(&handle->lock))
		return -EINTR;
	err = unshare(handle, &request->header);
	/* No fork may come in between, to freeze the runtime again. */
	downgrade_write(&handle->lock);
	if (!err)
		err = kobjc_request_run(kobjc_handle_runtime(handle), command,
					request);
	up_read(&handle->lock);
	return err;
}
