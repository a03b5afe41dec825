// SPDX-License-Identifier: GPL-2.0-only
/* A runtime's lock, and the memory that it allocates and reads. */

#include <linux/mm.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "compat.h"
#include "reader.h"
#include "runtime.h"

/* This and the next do nothing to a frozen runtime. */
int kobjc_lock(struct kobjc_runtime *rt, struct kobjc_header *request)
{
	if (rt->frozen)
		return 0;
	if (mutex_lock_killable(&rt->lock))
		return -EINTR;
	rt->request = request;
	return 0;
}

void kobjc_unlock(struct kobjc_runtime *rt)
{
	if (rt->frozen)
		return;
	kobjc_unblock_readers(rt);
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
	if (ZERO_OR_NULL_PTR(memory))
		return;
	/* A reader that a change has overtaken may still be looking at it. */
	if (kobjc_readers_are_blocked(rt))
		kvfree_rcu_mightsleep((void *)memory);
	else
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

	lockdep_assert(!kobjc_readers_are_blocked(rt));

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

	lockdep_assert(!kobjc_readers_are_blocked(rt));
	if (rt->process->write(address, from, size))
		return kobjc_refuse(rt, -EFAULT, address);
	return 0;
}

/* Returns a copy that lasts until the next access to the process, or an error. */
const char *kobjc_read_name(struct kobjc_runtime *rt, u64 address)
{
	long length;

	if (rt->frozen)
		return ERR_PTR(-EROFS);
	lockdep_assert_held(&rt->lock);
	lockdep_assert(!kobjc_readers_are_blocked(rt));

	length = rt->process->read_string(rt->name, address, sizeof(rt->name));
	if (length < 0)
		return ERR_PTR(kobjc_refuse(rt, -EFAULT, address));
	if (length > KOBJC_MAX_NAME)
		return ERR_PTR(KOBJC_EXCEEDED(rt, NAME));

	/* Some architectures measure and copy in two passes. */
	rt->name[length] = '\0';
	return rt->name;
}

/* Likewise for a question, which a frozen runtime answers with the caller's @room. */
const char *kobjc_peek_name(struct kobjc_runtime *rt, u64 address,
			    char room[KOBJC_SHORT_NAME])
{
	long length;

	if (!rt->frozen)
		return kobjc_read_name(rt, address);

	length = rt->process->read_string(room, address, KOBJC_SHORT_NAME);
	if (length < 0 || length >= KOBJC_SHORT_NAME)
		return ERR_PTR(-EROFS);
	room[length] = '\0';
	return room;
}
