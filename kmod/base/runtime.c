// SPDX-License-Identifier: GPL-2.0-only
/* A runtime's life, its lock, and the memory that it allocates and reads. */

#include <linux/mm.h>
#include <linux/pid.h>
#include <linux/random.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "class/class.h"
#include "class/image.h"
#include "class/load.h"
#include "class/notice.h"
#include "runtime.h"

int kobjc_lock(struct kobjc_runtime *rt, struct kobjc_header *request)
{
	if (mutex_lock_killable(&rt->lock))
		return -EINTR;
	rt->request = request;
	return 0;
}

void kobjc_unlock(struct kobjc_runtime *rt)
{
	rt->request = NULL;
	mutex_unlock(&rt->lock);
}

/* For each turn of a loop whose length the process decides. */
int kobjc_yield(void)
{
	cond_resched();
	return fatal_signal_pending(current) ? -EINTR : 0;
}

bool kobjc_thread_is_alive(struct pid *thread)
{
	struct task_struct *task;
	bool alive;

	rcu_read_lock();
	task = pid_task(thread, PIDTYPE_PID);
	alive = task && !(READ_ONCE(task->flags) & PF_EXITING);
	rcu_read_unlock();
	return alive;
}

int kobjc_charge(struct kobjc_runtime *rt, size_t size)
{
	lockdep_assert_held(&rt->lock);

	if (size > rt->max_bytes - rt->stats.bytes)
		return kobjc_exceeded(rt, KOBJC_LIMIT_MEMORY, rt->max_bytes);
	kobjc_count(&rt->stats.bytes, size);
	return 0;
}

void kobjc_uncharge(struct kobjc_runtime *rt, size_t size)
{
	lockdep_assert_held(&rt->lock);
	kobjc_count(&rt->stats.bytes, -size);
}

/* Returns zeroed memory that counts towards the runtime's cap, or an error. */
void *kobjc_alloc(struct kobjc_runtime *rt, size_t size)
{
	int err = kobjc_charge(rt, size);
	void *memory;

	if (err)
		return ERR_PTR(err);

	memory = kvzalloc(size, KOBJC_GFP);
	if (!memory) {
		kobjc_uncharge(rt, size);
		return ERR_PTR(-ENOMEM);
	}
	return memory;
}

void *kobjc_memdup(struct kobjc_runtime *rt, const void *from, size_t size)
{
	void *copy = kobjc_alloc(rt, size);

	if (!IS_ERR(copy))
		memcpy(copy, from, size);
	return copy;
}

void kobjc_free(struct kobjc_runtime *rt, const void *memory, size_t size)
{
	if (!memory)
		return;
	kvfree(memory);
	kobjc_uncharge(rt, size);
}

const char *kobjc_strdup(struct kobjc_runtime *rt, const char *text)
{
	return kobjc_memdup(rt, text, strlen(text) + 1);
}

void kobjc_free_string(struct kobjc_runtime *rt, const char *text)
{
	kobjc_free(rt, text, strlen(text) + 1);
}

/* Reads element @index of an array in the process, of @size bytes each. */
int kobjc_read(struct kobjc_runtime *rt, void *to, u64 array, size_t index,
	       size_t size)
{
	u64 address = array + index * size;
	int err = kobjc_yield();

	if (err)
		return err;
	if (rt->process->read(to, address, size))
		return kobjc_refuse(rt, -EFAULT, address);
	return 0;
}

int kobjc_write(struct kobjc_runtime *rt, u64 array, size_t index,
		const void *from, size_t size)
{
	u64 address = array + index * size;
	int err = kobjc_yield();

	if (err)
		return err;
	if (rt->process->write(address, from, size))
		return kobjc_refuse(rt, -EFAULT, address);
	return 0;
}

/* Returns a copy that lasts until the next call, or an error. */
const char *kobjc_read_name(struct kobjc_runtime *rt, u64 address)
{
	long length;

	lockdep_assert_held(&rt->lock);

	length = rt->process->read_string(rt->name, address, sizeof(rt->name));
	if (length < 0)
		return ERR_PTR(kobjc_refuse(rt, -EFAULT, address));
	if (length > KOBJC_MAX_NAME)
		return ERR_PTR(KOBJC_EXCEEDED(rt, NAME));

	/* Some architectures measure and copy in two passes. */
	rt->name[length] = '\0';
	return rt->name;
}

/* Returns a runtime whose arena is still empty, or an error. */
struct kobjc_runtime *
kobjc_runtime_alloc(const struct kobjc_create *settings,
		    const struct kobjc_process_ops *process,
		    unsigned long max_bytes)
{
	struct kobjc_runtime *rt;
	int err;

	rt = kvzalloc(sizeof(*rt), KOBJC_GFP);
	if (!rt)
		return ERR_PTR(-ENOMEM);

	kref_init(&rt->ref);
	rt->process = process;
	rt->cookie = get_random_u64() | 1;
	rt->flags = settings->header.flags;
	rt->miss_imp = settings->miss_imp;
	rt->forward_imp = settings->forward_imp;
	rt->nop_imp = settings->nop_imp;
	rt->max_bytes = max(max_bytes, sizeof(*rt));
	rt->stats.bytes = sizeof(*rt);
	mutex_init(&rt->lock);
	kobjc_arena_init(&rt->arena, settings->arena, settings->arena_size);
	rt->method_lists = RB_ROOT;
	INIT_LIST_HEAD(&rt->images);
	INIT_LIST_HEAD(&rt->loaders);
	INIT_LIST_HEAD(&rt->notices);
	init_waitqueue_head(&rt->initialize_wait);
	spin_lock_init(&rt->waiters_lock);
	INIT_LIST_HEAD(&rt->waiters);

	err = kobjc_selectors_init(&rt->selectors);
	if (err)
		goto free_runtime;
	err = kobjc_classes_init(rt);
	if (err)
		goto destroy_selectors;
	return rt;

destroy_selectors:
	kobjc_selectors_destroy(rt);
free_runtime:
	kvfree(rt);
	return ERR_PTR(err);
}

static int check_settings(struct kobjc_create *request)
{
	if (!request->abi_version || request->abi_version > KOBJC_ABI_VERSION)
		return -EPROTONOSUPPORT;

	if (request->arena_size > KOBJC_MAX_ARENA) {
		request->header.limit = KOBJC_LIMIT_ARENA;
		request->header.culprit = KOBJC_MAX_ARENA;
		return -E2BIG;
	}

	if (request->reserved || request->arena_size < KOBJC_MIN_ARENA ||
	    !IS_ALIGNED(request->arena_size, KOBJC_ARENA_GRANULE) ||
	    !IS_ALIGNED(request->arena, PAGE_SIZE) || !request->arena ||
	    request->arena > U64_MAX - request->arena_size ||
	    request->miss_imp == request->forward_imp)
		return -EINVAL;
	return 0;
}

/* Returns a runtime that belongs to no address space yet, or an error. */
struct kobjc_runtime *
kobjc_runtime_create(struct kobjc_create *request,
		     const struct kobjc_process_ops *process,
		     unsigned long max_bytes)
{
	struct kobjc_runtime *rt;
	int err;

	err = check_settings(request);
	if (err)
		return ERR_PTR(err);

	rt = kobjc_runtime_alloc(request, process, max_bytes);
	if (IS_ERR(rt))
		return rt;

	err = kobjc_lock(rt, &request->header);
	if (!err) {
		err = kobjc_arena_start(rt);
		if (!err)
			err = kobjc_selectors_start(rt);
		kobjc_unlock(rt);
	}
	if (err) {
		kobjc_runtime_put(rt);
		return ERR_PTR(err);
	}

	request->header.cookie = rt->cookie;
	return rt;
}

/* The caller holds the lock, or has not yet shown the runtime to anyone. */
void kobjc_runtime_bind(struct kobjc_runtime *rt)
{
	/* Pins the address alone, so that no other mm can come to have it. */
	mmgrab(current->mm);
	WRITE_ONCE(rt->mm, current->mm);
	/* Pairs with the acquire in show_fdinfo(). */
	smp_store_release(&rt->owner, get_pid(task_tgid(current)));
}

static void release(struct kref *ref)
{
	struct kobjc_runtime *rt = container_of(ref, struct kobjc_runtime, ref);

	/* Nobody else is left. The lock is for the assertions. */
	mutex_lock(&rt->lock);
	kobjc_classes_destroy(rt);
	kobjc_images_destroy(rt);
	kobjc_loaders_destroy(rt);
	kobjc_notices_drop_after(rt, &rt->notices);
	kobjc_selectors_destroy(rt);
	kobjc_arena_destroy(rt);
	mutex_unlock(&rt->lock);

	WARN_ON_ONCE(rt->stats.bytes != sizeof(*rt));
	if (rt->mm)
		mmdrop(rt->mm);
	put_pid(rt->owner);
	mutex_destroy(&rt->lock);
	kvfree(rt);
}

void kobjc_runtime_put(struct kobjc_runtime *rt)
{
	kref_put(&rt->ref, release);
}
