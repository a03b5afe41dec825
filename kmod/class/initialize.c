// SPDX-License-Identifier: GPL-2.0-only
/*
 * +initialize.
 *
 * The state is kept in the metaclass. A thread may message a class when it can
 * pass that class and each ancestor, and it can pass one whose +initialize
 *
 * - is over;
 * - it is running itself; or
 * - is running on a thread that waits, directly or not, for this one.
 *
 * The topmost class that it cannot pass decides what it does: call that class's
 * +initialize, or wait for it. A subclass that finishes inside its superclass's
 * +initialize is therefore closed to other threads until the superclass is
 * done, with no bookkeeping of its own.
 */

#include <linux/pid.h>
#include <linux/sched/signal.h>

#include "base/runtime.h"
#include "initialize.h"
#include "notice.h"
#include "trace.h"
#include "waiter.h"

static enum kobjc_init_state state_of(const struct kobjc_class *cls)
{
	return cls->peer->init_state;
}

/* The state that the next message would find, without recording it. */
enum kobjc_init_state kobjc_initialize_peek(const struct kobjc_class *meta)
{
	if (meta->init_state == KOBJC_INIT_RUNNING &&
	    !kobjc_thread_is_alive(meta->rw->initializer))
		return KOBJC_INIT_RETURNED;
	return meta->init_state;
}

static void set_running(struct kobjc_runtime *rt, struct kobjc_class *meta)
{
	meta->init_state = KOBJC_INIT_RUNNING;
	meta->rw->initializer = get_pid(task_pid(current));
	rt->initializing++;
}

/* Ends the +initialize that is running for @meta, if one is. */
void kobjc_initialize_forget(struct kobjc_runtime *rt, struct kobjc_class *meta)
{
	lockdep_assert_held(&rt->lock);

	if (meta->init_state != KOBJC_INIT_RUNNING)
		return;

	put_pid(meta->rw->initializer);
	meta->rw->initializer = NULL;
	meta->init_state = KOBJC_INIT_RETURNED;
	rt->initializing--;
	kobjc_wake_waiters(rt, meta);
}

/* Whether every thread may message @cls, which is not a metaclass. */
bool kobjc_initialize_is_done(struct kobjc_class *cls)
{
	struct kobjc_class *next;

	for (next = cls; next && state_of(next) != KOBJC_INIT_DONE;
	     next = next->rw->super)
		if (state_of(next) != KOBJC_INIT_RETURNED)
			return false;

	for (; cls != next; cls = cls->rw->super)
		cls->peer->init_state = KOBJC_INIT_DONE;
	return true;
}

/* The class whose running +initialize @thread is waiting for, or NULL. */
static struct kobjc_class *awaited_by(struct kobjc_runtime *rt,
				      struct pid *thread)
{
	struct kobjc_class *cls =
		kobjc_class_find(rt, kobjc_awaited_by(rt, thread));

	if (!cls || kobjc_class_is_meta(cls) ||
	    state_of(cls) != KOBJC_INIT_RUNNING)
		return NULL;
	return cls;
}

static struct pid *initializer_of(const struct kobjc_class *cls)
{
	return cls->peer->rw->initializer;
}

/*
 * For how long this thread alone may message @cls, which it may now: the
 * private_until of &struct kobjc_offer.
 */
u64 kobjc_initialize_holder(struct kobjc_class *cls)
{
	u64 holder = 0;

	for (; cls && state_of(cls) != KOBJC_INIT_DONE; cls = cls->rw->super) {
		if (state_of(cls) != KOBJC_INIT_RUNNING)
			continue;
		if (initializer_of(cls) != task_pid(current))
			return KOBJC_UNTIL_ANY;
		holder = cls->address;
	}
	return holder ?: KOBJC_UNTIL_ANY;
}

/*
 * Follows the waits from @cls's thread, and lists the classes on the way in
 * @names. No thread starts a wait that closes a cycle, so the walk ends; the
 * bound is for a wait whose class was removed, and its address used again.
 */
static bool leads_to_caller(struct kobjc_runtime *rt, struct kobjc_class *cls,
			    char *names, size_t size)
{
	unsigned long steps = rt->stats.classes;
	size_t length = 0;

	while (initializer_of(cls) != task_pid(current)) {
		cls = awaited_by(rt, initializer_of(cls));
		if (!cls || !steps-- || kobjc_yield())
			return false;
		length += scnprintf(names + length, size - length, "%s%s",
				    length ? ", " : "", cls->name);
	}
	return true;
}

static bool can_pass(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class *meta = cls->peer;
	char names[KOBJC_NOTICE_TEXT_SIZE] = "";

	if (state_of(cls) != KOBJC_INIT_RUNNING)
		return state_of(cls) == KOBJC_INIT_RETURNED;
	if (initializer_of(cls) == task_pid(current))
		return true;

	/* A thread that has died counts as having returned. */
	if (!kobjc_thread_is_alive(initializer_of(cls))) {
		kobjc_initialize_forget(rt, meta);
		return true;
	}

	if (!leads_to_caller(rt, cls, names, sizeof(names)))
		return false;
	if (!meta->cycle_noticed)
		kobjc_notice_add(rt, KOBJC_NOTICE_CYCLE, cls, 0, names);
	meta->cycle_noticed = true;
	return true;
}

/* The topmost class that keeps this thread from @cls, or NULL. */
static struct kobjc_class *find_obstacle(struct kobjc_runtime *rt,
					 struct kobjc_class *cls)
{
	struct kobjc_class *obstacle = NULL;

	for (; cls && state_of(cls) != KOBJC_INIT_DONE; cls = cls->rw->super)
		if (!can_pass(rt, cls))
			obstacle = cls;
	return obstacle;
}

/* Returns false if there is nothing to call. */
static bool start(struct kobjc_runtime *rt, struct kobjc_class *cls,
		  struct kobjc_lookup *request)
{
	struct kobjc_class *meta = cls->peer;
	u32 sel = rt->selectors.initialize;
	struct kobjc_method_ref method;
	u64 imp;

	kobjc_search_imp(rt, meta, sel, NULL, &method, &imp);
	if (!method.entry) {
		meta->init_state = KOBJC_INIT_RETURNED;
		return false;
	}

	request->action = KOBJC_ACTION_INITIALIZE;
	if (request->header.flags & KOBJC_LOOKUP_NO_START)
		return true;

	set_running(rt, meta);
	trace_kobjc_initialize_begin(cls);
	request->imp = imp;
	request->receiver = cls->address;
	request->call_selector = kobjc_selector_address(rt, sel);
	return true;
}

/*
 * Returns zero if this thread may message @cls, which is not a metaclass; one
 * if @request now says what the thread must do first; or an error.
 */
int kobjc_initialize_step(struct kobjc_runtime *rt, struct kobjc_class *cls,
			  struct kobjc_lookup *request)
{
	struct kobjc_class *obstacle;

	while ((obstacle = find_obstacle(rt, cls))) {
		int err;

		if (state_of(obstacle) == KOBJC_INIT_STRANDED)
			return kobjc_refuse(rt, -EOWNERDEAD, obstacle->address);
		if (state_of(obstacle) == KOBJC_INIT_RUNNING) {
			request->action = KOBJC_ACTION_WAIT;
			return 1;
		}
		err = kobjc_may_change(rt);
		if (err)
			return err;
		if (start(rt, obstacle, request))
			return 1;

		/* Shortens the next walk, where the chain above is done. */
		kobjc_initialize_is_done(obstacle);
		if (kobjc_yield())
			return -EINTR;
	}
	return 0;
}

int kobjc_initialize_report(struct kobjc_runtime *rt, u64 address)
{
	struct kobjc_class *cls = kobjc_class_find(rt, address);

	if (!cls || kobjc_class_is_meta(cls) ||
	    state_of(cls) != KOBJC_INIT_RUNNING ||
	    initializer_of(cls) != task_pid(current))
		return kobjc_refuse(rt, -ESRCH, address);

	trace_kobjc_initialize_end(cls);
	kobjc_initialize_forget(rt, cls->peer);
	kobjc_initialize_is_done(cls);
	return 0;
}

/*
 * Enlists @waiter and returns one if this thread has to wait. That is decided
 * and shown under one hold of the lock, so two threads cannot both overlook a
 * cycle between them.
 */
static int enlist(struct kobjc_runtime *rt, u64 address,
		  struct kobjc_waiter *waiter)
{
	struct kobjc_class *cls = kobjc_class_find(rt, address);

	if (!cls)
		return kobjc_refuse(rt, -ENOENT, address);
	if (!kobjc_class_is_realized(cls))
		return 0;

	cls = find_obstacle(rt, kobjc_class_nonmeta(cls));
	if (!cls || state_of(cls) != KOBJC_INIT_RUNNING)
		return 0;

	kobjc_waiter_enlist(rt, waiter, cls);
	return 1;
}

/* Takes the lock itself, and sleeps without it. */
int kobjc_wait(struct kobjc_runtime *rt, struct kobjc_subject *request)
{
	struct kobjc_waiter waiter;
	int ret;

	kobjc_waiter_init(&waiter);
	do {
		ret = kobjc_lock(rt, &request->header);
		if (ret)
			break;
		ret = enlist(rt, request->cls, &waiter);
		kobjc_unlock(rt);
		if (ret <= 0)
			break;
		ret = kobjc_waiter_sleep(rt, &waiter);
	} while (!ret);

	kobjc_waiter_leave(rt, &waiter);
	return ret;
}

/* Whether the class has no +initialize, or only its root class's. */
static bool is_trivial(struct kobjc_runtime *rt, struct kobjc_class *meta)
{
	struct kobjc_method_ref method;
	u64 imp;

	kobjc_search_imp(rt, meta, rt->selectors.initialize, NULL, &method,
			 &imp);
	return !method.entry ||
	       method.list->cls == kobjc_class_root_meta(meta, NULL);
}

/* Only the calling thread will exist in the child. */
void kobjc_initialize_clone(struct kobjc_runtime *to,
			    struct kobjc_runtime *from,
			    struct kobjc_class *copy, struct kobjc_class *meta)
{
	struct pid *thread = meta->rw->initializer;

	if (meta->init_state != KOBJC_INIT_RUNNING)
		copy->init_state = meta->init_state;
	else if (thread == task_pid(current))
		set_running(to, copy);
	else if (!kobjc_thread_is_alive(thread) || is_trivial(from, meta))
		copy->init_state = KOBJC_INIT_RETURNED;
	else
		copy->init_state = KOBJC_INIT_STRANDED;
}

void kobjc_initialize_adopt(struct kobjc_class *meta)
{
	if (meta->init_state != KOBJC_INIT_RUNNING)
		return;
	put_pid(meta->rw->initializer);
	meta->rw->initializer = get_pid(task_pid(current));
}
