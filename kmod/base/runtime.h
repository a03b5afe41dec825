/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A runtime: the classes of one process, or of several that have forked.
 *
 * Lock order:
 *
 *	kobjc_handle.lock
 *	  kobjc_runtime.lock
 *	    kobjc_runtime.lock of a clone that is being made
 *	    kobjc_runtime.waiters_lock
 *	    mmap_lock, when the process's memory faults
 *	      kobjc_handle.view_lock
 *	        one of kobjc_runtime.fill_locks, or kobjc_tracer.lock
 *
 * So what runs under mmap_lock takes view_lock alone. No lock is held across a
 * return to userspace or a wait for +initialize. Nothing writes to a frozen
 * runtime or takes its locks, so the processes that share it never meet.
 */
#ifndef KOBJC_RUNTIME_H
#define KOBJC_RUNTIME_H

#include <linux/err.h>
#include <linux/hashtable.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/rbtree.h>
#include <linux/rhashtable-types.h>
#include <linux/sched.h>
#include <linux/seqlock.h>
#include <linux/spinlock.h>
#include <uapi/linux/kobjc.h>

#include "arena.h"
#include "limits.h"
#include "selector.h"

/* Charged to the caller's cgroup; and a failure is not worth a log line. */
#define KOBJC_GFP (GFP_KERNEL_ACCOUNT | __GFP_NOWARN)

#define KOBJC_FILL_LOCK_BITS 5
#define KOBJC_FILL_LOCKS BIT(KOBJC_FILL_LOCK_BITS)
#define KOBJC_WAITER_HASH_BITS 6

/**
 * struct kobjc_process_ops - How a runtime reaches its process's memory
 * @read: Returns zero or -EFAULT.
 * @write: Returns zero or -EFAULT.
 * @read_string: Returns as strncpy_from_user() does.
 */
struct kobjc_process_ops {
	int (*read)(void *to, u64 from, size_t size);
	int (*write)(u64 to, const void *from, size_t size);
	long (*read_string)(char *to, u64 from, size_t size);
};

/**
 * struct kobjc_stats - Written under the runtime's lock, read without it
 * @images: Mapped images.
 * @classes: Classes, metaclasses aside.
 * @missing: Those of them that have lost an ancestor.
 * @realized: Those of them that are realized.
 * @extended: Classes and metaclasses that have an rw_ext.
 * @categories: Categories, attached or not.
 * @selectors: Selectors.
 * @cache_bytes: Tables of living classes, outgrown ones included.
 * @bytes: All that the runtime has allocated, the arena included.
 */
struct kobjc_stats {
	unsigned long images;
	unsigned long classes;
	unsigned long missing;
	unsigned long realized;
	unsigned long extended;
	unsigned long categories;
	unsigned long selectors;
	unsigned long cache_bytes;
	unsigned long bytes;
};

/**
 * struct kobjc_runtime - Classes, selectors and caches
 * @ref: One for each handle.
 * @rcu: For the grace period after its release, which fdinfo needs.
 * @frozen: It may have several handles, so nothing in it may change. Written
 *          while it has one, with both of that handle's locks held for writing.
 * @process: Constant.
 * @flags: KOBJC_CREATE_* flags. Constant.
 * @miss_imp: Constant.
 * @forward_imp: Constant.
 * @nop_imp: Constant.
 * @plain: The selector and IMP of each plain method. Constant.
 * @max_bytes: Constant.
 * @tracer: Or NULL. Set with readers blocked, cleared under the tracer's own
 *          lock, read under RCU. While it is set, the runtime is not frozen.
 * @lock: Guards all below, and all that they lead to, except where noted.
 * @request: The request that holds @lock, which gets the details of an error.
 * @stats: See there.
 * @arena: See there.
 * @selectors: See there.
 * @class_names: The class table: name to class. It holds no metaclass.
 * @allocated_classes: Every class and metaclass, by address. Read under RCU.
 * @classes: Every class, oldest first. Each leads to its metaclass.
 * @method_lists: Every method list that has been read, by address.
 * @images: Oldest first.
 * @image_tree: The same, by address.
 * @loaders: The threads that are running +load methods.
 * @unslid: How many classes have slides that nobody has acknowledged.
 * @initializing: How many classes are in KOBJC_INIT_RUNNING.
 * @notices: Oldest first.
 * @free_caches: For each log2 of a size, a chain of those that no class has.
 * @copies: While this is being made as a clone: see kobjc_copy_of().
 * @sequence: Odd while readers are blocked: see reader.h.
 * @fill_locks: Each guards stores to the tables of the classes that hash to it.
 * @waiters_lock: Guards the next two, so that a killed thread can leave at once.
 * @waiters: The threads that wait for a +initialize, oldest first.
 * @waiters_by_thread: The same.
 * @failures: Selectors that have failed more than once, or zero. Needs no lock.
 * @fill: Room for the buckets of one miss.
 * @name: Room for the last name read from the process.
 */
struct kobjc_runtime {
	struct kref ref;
	struct rcu_head rcu;
	bool frozen;
	const struct kobjc_process_ops *process;
	u32 flags;
	u64 miss_imp;
	u64 forward_imp;
	u64 nop_imp;
	struct {
		u32 count;
		struct kobjc_bucket methods[KOBJC_MAX_PLAIN_METHODS];
	} plain;
	unsigned long max_bytes;
	struct kobjc_tracer __rcu *tracer;

	struct mutex lock; /* See the lock order above. */
	struct kobjc_header *request;
	struct kobjc_stats stats;
	struct kobjc_arena arena;
	struct kobjc_selectors selectors;
	struct rhashtable class_names;
	struct rhashtable allocated_classes;
	struct list_head classes;
	struct rb_root method_lists;
	struct list_head images;
	struct rb_root image_tree;
	struct list_head loaders;
	unsigned int unslid;
	unsigned int initializing;
	struct list_head notices;
	struct kobjc_cache *free_caches[ilog2(KOBJC_MAX_BUCKETS) + 1];
	struct xarray copies;

	seqcount_t sequence;
	spinlock_t fill_locks[KOBJC_FILL_LOCKS]; /* Innermost. */

	spinlock_t waiters_lock; /* Innermost. */
	struct list_head waiters;
	DECLARE_HASHTABLE(waiters_by_thread, KOBJC_WAITER_HASH_BITS);

	u32 failures[KOBJC_MAX_FAILURES];
	struct kobjc_bucket fill[KOBJC_MAX_FILL];
	char name[KOBJC_MAX_NAME + 1];
};

int kobjc_lock(struct kobjc_runtime *rt, struct kobjc_header *request);
void kobjc_unlock(struct kobjc_runtime *rt);
int kobjc_yield(void);
bool kobjc_thread_is_alive(struct pid *thread);

/* As cond_resched(), for a loop whose turns cost less than that call. */
static inline void kobjc_relax(void)
{
	if (need_resched())
		cond_resched();
}

static inline u64 kobjc_selector_address(const struct kobjc_runtime *rt,
					 u32 sel)
{
	return kobjc_arena_address(&rt->arena, sel);
}

/* On -EROFS the request is run again, on a runtime of its process's own. */
static inline int kobjc_may_change(const struct kobjc_runtime *rt)
{
	return rt->frozen ? -EROFS : 0;
}

/* For what only reads. A frozen runtime is read without its lock. */
#define kobjc_is_readable(runtime)                           \
	({                                                   \
		const struct kobjc_runtime *_rt = (runtime); \
		_rt->frozen || lockdep_is_held(&_rt->lock);  \
	})

/* Where a clone's @copies has the copy of an image or a category. */
#define KOBJC_COPY_INDEX(original) ((unsigned long)(original) / sizeof(u64))
#define kobjc_copy_of(to, original) \
	((typeof(original))xa_load(&(to)->copies, KOBJC_COPY_INDEX(original)))

/* Returns @err, having told the request which address is at fault. */
static inline int kobjc_refuse(struct kobjc_runtime *rt, int err, u64 culprit)
{
	/* A frozen runtime serves many requests at once, and knows none. */
	if (rt->frozen)
		return -EROFS;
	lockdep_assert_held(&rt->lock);
	rt->request->limit = KOBJC_LIMIT_NONE;
	rt->request->culprit = culprit;
	return err;
}

static inline int kobjc_exceeded(struct kobjc_runtime *rt,
				 enum kobjc_limit limit, u64 value)
{
	if (rt->frozen)
		return -EROFS;
	lockdep_assert_held(&rt->lock);
	rt->request->limit = limit;
	rt->request->culprit = value;
	return -E2BIG;
}

#define KOBJC_EXCEEDED(rt, what) \
	kobjc_exceeded(rt, KOBJC_LIMIT_##what, KOBJC_MAX_##what)

static inline void kobjc_count(unsigned long *stat, long change)
{
	WRITE_ONCE(*stat, *stat + change);
}

int kobjc_charge(struct kobjc_runtime *rt, size_t size);
void kobjc_uncharge(struct kobjc_runtime *rt, size_t size);
void *kobjc_alloc(struct kobjc_runtime *rt, size_t size);
void *kobjc_memdup(struct kobjc_runtime *rt, const void *from, size_t size);
void kobjc_free(struct kobjc_runtime *rt, const void *memory, size_t size);
const char *kobjc_strdup(struct kobjc_runtime *rt, const char *text);
void kobjc_free_string(struct kobjc_runtime *rt, const char *text);

int kobjc_read(struct kobjc_runtime *rt, void *to, u64 array, size_t index,
	       size_t size);
int kobjc_write(struct kobjc_runtime *rt, u64 array, size_t index,
		const void *from, size_t size);
const char *kobjc_read_name(struct kobjc_runtime *rt, u64 address);
const char *kobjc_peek_name(struct kobjc_runtime *rt, u64 address,
			    char room[KOBJC_SHORT_NAME]);

#endif /* KOBJC_RUNTIME_H */
