// SPDX-License-Identifier: GPL-2.0-only
/*
 * Handles, and copy-on-write of the runtime behind them.
 *
 * A fork gives the child a handle to the parent's runtime, and freezes that.
 * Nothing changes in a frozen runtime, not even a cache, and it is read without
 * a lock. So those who share it cannot delay each other, or use each other's
 * room. A request that would change it first gives its process a copy, or thaws
 * the runtime if the others have gone.
 */

#include <linux/jhash.h>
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
static struct kobjc_handle *alloc_handle(struct kobjc_runtime *rt, u64 mailbox)
{
	struct kobjc_handle *handle;

	if (IS_ERR(rt))
		return ERR_CAST(rt);

	handle = kzalloc(sizeof(*handle), KOBJC_GFP);
	if (!handle) {
		kobjc_runtime_put(rt);
		return ERR_PTR(-ENOMEM);
	}
	handle->cookie = get_random_u64() | 1;
	handle->mailbox = mailbox;
	init_rwsem(&handle->lock);
	init_rwsem(&handle->view_lock);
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

	handle = alloc_handle(kobjc_runtime_create(request, process, max_bytes),
			      request->mailbox);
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

void kobjc_handle_free(struct kobjc_handle *handle)
{
	kobjc_runtime_put(rcu_dereference_protected(handle->rt, true));
	if (handle->mm)
		mmdrop(handle->mm);
	put_pid(handle->owner);
	kfree(handle);
}

/* Waits for the lookups under RCU, which may be filling a table. */
static void set_frozen(struct kobjc_handle *handle, bool frozen)
{
	down_write(&handle->view_lock);
	kobjc_handle_runtime(handle)->frozen = frozen;
	up_write(&handle->view_lock);
}

static void allow_misses(struct kobjc_handle *handle, struct kobjc_runtime *rt)
{
	atomic_long_set(&handle->spare_misses,
			UNCACHED_BASE + UNCACHED_PER_CLASS *
						READ_ONCE(rt->stats.classes));
}

/* Whether nothing in @rt belongs to one side of a fork. */
static bool can_freeze(struct kobjc_handle *handle, struct kobjc_runtime *rt)
{
	/* Pairs with run_and_unlock(). Without a waiter, nobody else is inside @rt. */
	return !atomic_read_acquire(&handle->waiters) && !rt->initializing &&
	       list_empty(&rt->loaders) && list_empty(&rt->notices) &&
	       !rcu_access_pointer(rt->tracer);
}

/* Returns a reference to the runtime that a child starts with, or an error. */
static struct kobjc_runtime *inherit(struct kobjc_handle *parent,
				     struct kobjc_header *request)
{
	struct kobjc_runtime *rt = kobjc_handle_runtime(parent);

	if (!rt->frozen && can_freeze(parent, rt))
		set_frozen(parent, true);
	if (!rt->frozen)
		return kobjc_runtime_clone(rt, request);
	kref_get(&rt->ref);
	return rt;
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

	child = alloc_handle(rt, parent->mailbox);
	if (IS_ERR(child))
		return child;
	/* A child may soon exec. Its parent is here to stay, and gets none. */
	allow_misses(child, rt);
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
 * new one. That is safe because the copy changes only once the old are unmapped.
 */
static void replace(struct kobjc_handle *handle, struct kobjc_runtime *copy)
{
	down_write(&handle->view_lock);
	if (handle->mapping)
		unmap_mapping_range(handle->mapping, 0, 0, true);
	rcu_assign_pointer(handle->rt, copy);
	up_write(&handle->view_lock);
}

/*
 * Leaves @handle with a runtime that it may change. Unless that fails, it holds
 * the lock for reading, so that no fork can come in between and freeze it again.
 */
static int unshare(struct kobjc_handle *handle, struct kobjc_header *request)
{
	struct kobjc_runtime *rt, *copy;

	if (down_write_killable(&handle->lock))
		return -EINTR;

	rt = kobjc_handle_runtime(handle);
	if (rt->frozen && is_last(rt))
		set_frozen(handle, false);
	if (rt->frozen) {
		copy = kobjc_runtime_clone(rt, request);
		if (IS_ERR(copy)) {
			up_write(&handle->lock);
			return PTR_ERR(copy);
		}
		replace(handle, copy);
		kobjc_runtime_put(rt);
	}
	atomic_long_set(&handle->spare_misses, 0);
	WRITE_ONCE(handle->lacks_memory, false);
	downgrade_write(&handle->lock);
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
	int err = unshare(handle, request);

	if (err)
		return err;
	err = start_trace(kobjc_handle_runtime(handle), tracer, request);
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
		return true;
	case KOBJC_IOC_METHOD_IMP:
		return !request->header.flags;
	default:
		return false;
	}
}

/*
 * A frozen runtime caches no answer. A send's first miss enters the kernel in
 * any case, so a copy is made when one repeats, or when they have cost as much.
 */
static bool is_worth_a_copy(struct kobjc_handle *handle,
			    const struct kobjc_lookup *request)
{
	u32 hash = jhash_3words(request->cls, request->selector,
				request->resolvers_tried,
				request->header.flags);
	u32 *recent = &handle->recent_misses[hash % KOBJC_RECENT_MISSES];

	if (request->header.flags & KOBJC_LOOKUP_METHOD)
		return false;
	return atomic_long_dec_return(&handle->spare_misses) < 0 ||
	       (xchg(recent, hash) == hash && !READ_ONCE(handle->lacks_memory));
}

/*
 * Does without the handle's lock. A fork or a copy that waits for a stalled
 * request to drop that would keep every later request waiting behind it.
 */
static bool look_up_unlocked(struct kobjc_handle *handle,
			     struct kobjc_lookup *request)
{
	bool answered;

	down_read(&handle->view_lock);
	answered = kobjc_lookup_unlocked(kobjc_handle_runtime(handle), request);
	up_read(&handle->view_lock);
	return answered;
}

/* Drops the lock, which the caller holds for reading. */
static int run_and_unlock(struct kobjc_handle *handle, unsigned int command,
			  union kobjc_request *request)
{
	struct kobjc_runtime *rt = kobjc_handle_runtime(handle);
	int err = -EROFS;

	if (!rt->frozen && command == KOBJC_IOC_WAIT) {
		/* The thread that this one waits for may fork. */
		atomic_inc(&handle->waiters);
		up_read(&handle->lock);
		err = kobjc_request_run(rt, command, request);
		/* Pairs with the acquire in can_freeze(). */
		atomic_dec_return_release(&handle->waiters);
		return err;
	}

	if (!rt->frozen || can_run_frozen(command, request))
		err = kobjc_request_run(rt, command, request);
	up_read(&handle->lock);
	return err;
}

/* As down_read_killable(). On the way it unshares, if @request is worth that. */
static int lock_for_miss(struct kobjc_handle *handle,
			 struct kobjc_lookup *request)
{
	struct kobjc_runtime *rt;

	if (down_read_killable(&handle->lock))
		return -EINTR;
	rt = kobjc_handle_runtime(handle);
	if (!rt->frozen || !(is_last(rt) || is_worth_a_copy(handle, request)))
		return 0;

	/* If the copy fails, the lookup and the next many do without it. */
	allow_misses(handle, rt);
	up_read(&handle->lock);
	if (!unshare(handle, &request->header))
		return 0;
	WRITE_ONCE(handle->lacks_memory, true);
	request->header.status |= KOBJC_STATUS_NO_ROOM;
	return down_read_killable(&handle->lock);
}

/* The caller has checked the request's format, and its right to the handle. */
int kobjc_handle_run(struct kobjc_handle *handle, unsigned int command,
		     union kobjc_request *request)
{
	int err;

	if (command == KOBJC_IOC_ADOPT)
		return adopt(handle, &request->header);
	if (command == KOBJC_IOC_LOOKUP &&
	    look_up_unlocked(handle, &request->lookup))
		return 0;

	if (command == KOBJC_IOC_LOOKUP)
		err = lock_for_miss(handle, &request->lookup);
	else
		err = down_read_killable(&handle->lock);
	if (err)
		return err;

	err = run_and_unlock(handle, command, request);
	if (err != -EROFS)
		return err;
	return unshare(handle, &request->header) ?:
		       run_and_unlock(handle, command, request);
}
