/* SPDX-License-Identifier: GPL-2.0-only */
/* A process's hold on a runtime, which a fork shares until it is changed. */
#ifndef KOBJC_HANDLE_H
#define KOBJC_HANDLE_H

#include <linux/fs.h>
#include <linux/rwsem.h>

#include "base/runtime.h"

/**
 * struct kobjc_view - The mappings of an arena that are made through one file
 * @mapping: The file's f_mapping, so that they can be found and zapped.
 * @node: In its handle's views, or else empty.
 */
struct kobjc_view {
	struct address_space mapping;
	struct list_head node;
};

/**
 * struct kobjc_handle - What one process has of its own
 * @ref: One for each open file. A mapping holds its file.
 * @cookie: Constant.
 * @mm: The one address space that may use it. Set once, under @lock.
 * @owner: The process that had @mm then. Set once, under @lock.
 * @entries: Requests so far.
 * @rcu_lookups: Those that were lookups, and succeeded without the lock of @rt.
 * @locked_lookups: Likewise, with it.
 * @lock: Held for reading by a request, and for writing to freeze, thaw or
 *        replace @rt. So a request meets one runtime, in one of the two states.
 *        A lookup that is answered under RCU holds @view_lock instead.
 * @waiters: Threads that have dropped @lock to wait for a +initialize. While
 *           there is one, @rt is neither frozen nor replaced.
 * @uncached: Lookups whose answer @rt could not cache, because it is frozen.
 * @view_lock: Guards @views, and keeps @rt from being replaced during a fault or
 *             a lookup. Nobody holds it while touching the process's memory.
 * @views: One for each open file that has been mapped.
 * @rt: Replaced under both locks, so either will do to read it. RCU alone will
 *      do to read its stats.
 */
struct kobjc_handle {
	struct kref ref;
	u64 cookie;
	struct mm_struct *mm;
	struct pid *owner;
	atomic_long_t entries;
	atomic_long_t rcu_lookups;
	atomic_long_t locked_lookups;

	struct rw_semaphore lock;
	atomic_t waiters;
	atomic_long_t uncached;

	struct rw_semaphore view_lock;
	struct list_head views;
	struct kobjc_runtime __rcu *rt;
};

static inline struct kobjc_runtime *
kobjc_handle_runtime(const struct kobjc_handle *handle)
{
	return rcu_dereference_protected(
		handle->rt, lockdep_is_held(&handle->lock) ||
				    lockdep_is_held(&handle->view_lock));
}

struct kobjc_handle *
kobjc_handle_create(struct kobjc_create *request,
		    const struct kobjc_process_ops *process,
		    unsigned long max_bytes);
struct kobjc_handle *kobjc_handle_clone(struct kobjc_handle *parent,
					struct kobjc_clone *request);
void kobjc_handle_bind(struct kobjc_handle *handle);
void kobjc_handle_put(struct kobjc_handle *handle);

void kobjc_handle_add_view(struct kobjc_handle *handle,
			   struct kobjc_view *view);
void kobjc_handle_remove_view(struct kobjc_handle *handle,
			      struct kobjc_view *view);

int kobjc_handle_run(struct kobjc_handle *handle, unsigned int command,
		     union kobjc_request *request);
int kobjc_handle_trace(struct kobjc_handle *handle, struct kobjc_tracer *tracer,
		       struct kobjc_header *request);

#endif /* KOBJC_HANDLE_H */
