/* SPDX-License-Identifier: GPL-2.0-only */
/* A process's hold on a runtime, which a fork shares until it is changed. */
#ifndef KOBJC_HANDLE_H
#define KOBJC_HANDLE_H

#include <linux/fs.h>
#include <linux/rwsem.h>

#include "base/runtime.h"

#define KOBJC_RECENT_MISSES 64

/**
 * struct kobjc_handle - What one process has of its own
 * @cookie: Constant.
 * @mailbox: As in &struct kobjc_create. Constant.
 * @mapping: That of its file, which the arena is mapped through, or NULL.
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
 * @spare_misses: How many more may go uncached before a frozen @rt is copied.
 * @recent_misses: Hashes of some that did. Only a hint, so it has no lock.
 * @lacks_memory: A copy for the sake of the caches has failed. Likewise.
 * @view_lock: Keeps @rt as it is during a fault or a lookup under RCU. Nobody
 *             holds it while touching the process's memory.
 * @rt: Replaced under both locks, so either will do to read it. RCU alone will
 *      do to read its stats.
 */
struct kobjc_handle {
	u64 cookie;
	u64 mailbox;
	struct address_space *mapping;
	struct mm_struct *mm;
	struct pid *owner;
	atomic_long_t entries;
	atomic_long_t rcu_lookups;
	atomic_long_t locked_lookups;

	struct rw_semaphore lock;
	atomic_t waiters;
	atomic_long_t spare_misses;
	u32 recent_misses[KOBJC_RECENT_MISSES];
	bool lacks_memory;

	struct rw_semaphore view_lock;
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
void kobjc_handle_free(struct kobjc_handle *handle);

int kobjc_handle_run(struct kobjc_handle *handle, unsigned int command,
		     union kobjc_request *request);
int kobjc_handle_trace(struct kobjc_handle *handle, struct kobjc_tracer *tracer,
		       struct kobjc_header *request);

#endif /* KOBJC_HANDLE_H */
