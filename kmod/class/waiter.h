/* SPDX-License-Identifier: GPL-2.0-only */
/* Threads that sleep until a +initialize ends. None of this needs the lock. */
#ifndef KOBJC_WAITER_H
#define KOBJC_WAITER_H

#include "class.h"

/**
 * struct kobjc_waiter - A thread in kobjc_wait(), on that thread's stack
 * @node: In the runtime's waiters, or else empty.
 * @by_thread: In the runtime's waiters_by_thread.
 * @task: The thread.
 * @thread: Its pid.
 * @cls: The address of the class whose +initialize it is waiting for.
 * @meta: That class's metaclass, only to be compared.
 * @initializer: A reference to the thread that is running it.
 * @woken: It has a reason to look again.
 *
 * Written under waiters_lock.
 */
struct kobjc_waiter {
	struct list_head node;
	struct hlist_node by_thread;
	struct task_struct *task;
	struct pid *thread;
	u64 cls;
	const struct kobjc_class *meta;
	struct pid *initializer;
	bool woken;
};

void kobjc_waiter_init(struct kobjc_waiter *waiter);
void kobjc_waiter_enlist(struct kobjc_runtime *rt, struct kobjc_waiter *waiter,
			 const struct kobjc_class *cls);
int kobjc_waiter_sleep(struct kobjc_runtime *rt, struct kobjc_waiter *waiter);
void kobjc_waiter_leave(struct kobjc_runtime *rt, struct kobjc_waiter *waiter);

u64 kobjc_awaited_by(struct kobjc_runtime *rt, struct pid *thread);
void kobjc_wake_waiters(struct kobjc_runtime *rt,
			const struct kobjc_class *meta);

#endif /* KOBJC_WAITER_H */
