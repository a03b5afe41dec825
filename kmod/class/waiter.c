// SPDX-License-Identifier: GPL-2.0-only
/*
 * Threads that sleep until a +initialize ends.
 *
 * Linux 6.1 wakes nobody when a thread exits, so somebody has to look for one
 * that has died inside a +initialize. The oldest waiter does that for all, and
 * the rest sleep until they are woken.
 */

#include <linux/pid.h>
#include <linux/sched/signal.h>

#include "base/runtime.h"
#include "waiter.h"

#define WATCH_INTERVAL (HZ / 10)

void kobjc_waiter_init(struct kobjc_waiter *waiter)
{
	*waiter = (struct kobjc_waiter){
		.task = current,
		.thread = task_pid(current),
	};
	INIT_LIST_HEAD(&waiter->node);
}

/* Needs the runtime's lock, so that the +initialize of @cls is still running. */
void kobjc_waiter_enlist(struct kobjc_runtime *rt, struct kobjc_waiter *waiter,
			 const struct kobjc_class *cls)
{
	lockdep_assert_held(&rt->lock);

	spin_lock(&rt->waiters_lock);
	waiter->cls = cls->address;
	waiter->meta = cls->peer;
	put_pid(waiter->initializer);
	waiter->initializer = get_pid(cls->peer->rw->initializer);
	waiter->woken = false;
	if (list_empty(&waiter->node)) {
		list_add_tail(&waiter->node, &rt->waiters);
		hash_add(rt->waiters_by_thread, &waiter->by_thread,
			 (unsigned long)waiter->thread);
	}
	spin_unlock(&rt->waiters_lock);
}

/* Its task cannot exit, because it takes waiters_lock to leave. */
static void wake(struct kobjc_waiter *waiter)
{
	waiter->woken = true;
	wake_up_process(waiter->task);
}

/* Wakes those who wait for the +initialize of @meta, or with NULL for any. */
void kobjc_wake_waiters(struct kobjc_runtime *rt,
			const struct kobjc_class *meta)
{
	struct kobjc_waiter *waiter;

	spin_lock(&rt->waiters_lock);
	list_for_each_entry(waiter, &rt->waiters, node)
		if (!meta || waiter->meta == meta)
			wake(waiter);
	spin_unlock(&rt->waiters_lock);
}

/* Wakes those who wait for a thread that has died. */
static void watch(struct kobjc_runtime *rt)
{
	struct kobjc_waiter *waiter;
	struct pid *checked = NULL;

	list_for_each_entry(waiter, &rt->waiters, node) {
		if (waiter->initializer == checked)
			continue;
		if (kobjc_thread_is_alive(waiter->initializer))
			checked = waiter->initializer;
		else
			wake(waiter);
	}
}

/* Returns zero once it has been woken, or -ERESTARTSYS. */
int kobjc_waiter_sleep(struct kobjc_runtime *rt, struct kobjc_waiter *waiter)
{
	bool woken;

	spin_lock(&rt->waiters_lock);
	while (!waiter->woken && !signal_pending(current)) {
		bool watches = list_is_first(&waiter->node, &rt->waiters);

		set_current_state(TASK_INTERRUPTIBLE);
		spin_unlock(&rt->waiters_lock);
		schedule_timeout(watches ? WATCH_INTERVAL :
					   MAX_SCHEDULE_TIMEOUT);
		spin_lock(&rt->waiters_lock);

		if (!waiter->woken &&
		    list_is_first(&waiter->node, &rt->waiters))
			watch(rt);
	}
	woken = waiter->woken;
	spin_unlock(&rt->waiters_lock);
	return woken ? 0 : -ERESTARTSYS;
}

void kobjc_waiter_leave(struct kobjc_runtime *rt, struct kobjc_waiter *waiter)
{
	struct kobjc_waiter *heir = NULL;

	spin_lock(&rt->waiters_lock);
	if (list_is_first(&waiter->node, &rt->waiters) &&
	    !list_is_last(&waiter->node, &rt->waiters))
		heir = list_next_entry(waiter, node);
	list_del(&waiter->node);
	hash_del(&waiter->by_thread);
	/* It has to take over the watch. */
	if (heir)
		wake_up_process(heir->task);
	spin_unlock(&rt->waiters_lock);
	put_pid(waiter->initializer);
}

/* The address of the class that @thread is waiting for, or zero. */
u64 kobjc_awaited_by(struct kobjc_runtime *rt, struct pid *thread)
{
	struct kobjc_waiter *waiter;
	u64 cls = 0;

	spin_lock(&rt->waiters_lock);
	hash_for_each_possible(rt->waiters_by_thread, waiter, by_thread,
			       (unsigned long)thread)
		if (waiter->thread == thread)
			cls = waiter->cls;
	spin_unlock(&rt->waiters_lock);
	return cls;
}
