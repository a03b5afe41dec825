// SPDX-License-Identifier: MIT
/* The threads of <objc/thr.h>. */

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "core/base/report.h"
#include "gnu/send/send.h"

struct start {
	id object;
	SEL sel;
	id argument;
};

KOBJC_EXPORT int __objc_thread_exit_status;

static __thread void *thread_data;
static void (*threads_callback)(void);
static bool has_threads;

/* POSIX threads need no setting up, and the runtime keeps no count of them. */
KOBJC_EXPORT int __objc_init_thread_system(void)
{
	return 0;
}

KOBJC_EXPORT void objc_thread_remove(void)
{
}

/* Announces a thread that the program has made, so no callback is due. */
KOBJC_EXPORT void objc_thread_add(void)
{
	__atomic_store_n(&has_threads, true, __ATOMIC_RELAXED);
}

KOBJC_EXPORT void *objc_set_thread_callback(void (*callback)(void))
{
	return (void *)__atomic_exchange_n(&threads_callback, callback,
					   __ATOMIC_ACQ_REL);
}

KOBJC_EXPORT int objc_thread_exit(void)
{
	pthread_exit(&__objc_thread_exit_status);
}

static void *run_thread(void *data)
{
	struct start start = *(struct start *)data;

	free(data);
	if (!__atomic_exchange_n(&has_threads, true, __ATOMIC_RELAXED) &&
	    threads_callback)
		threads_callback();
	objc_msg_lookup(start.object, start.sel)(start.object, start.sel,
						 start.argument);
	return &__objc_thread_exit_status;
}

KOBJC_EXPORT void *objc_thread_detach(SEL sel, id object, id argument)
{
	struct start *start = kobjc_must(malloc(sizeof(*start)));
	pthread_t thread;

	*start = (struct start){ object, sel, argument };
	if (pthread_create(&thread, NULL, run_thread, start)) {
		free(start);
		return NULL;
	}
	pthread_detach(thread);
	return (void *)thread;
}

KOBJC_EXPORT void objc_thread_yield(void)
{
	sched_yield();
}

/* Takes the nearest priority that the thread's scheduling policy has. */
KOBJC_EXPORT int objc_thread_set_priority(int priority)
{
	struct sched_param parameters;
	int policy;

	if (pthread_getschedparam(pthread_self(), &policy, &parameters))
		return -1;
	if (priority > sched_get_priority_max(policy))
		priority = sched_get_priority_max(policy);
	if (priority < sched_get_priority_min(policy))
		priority = sched_get_priority_min(policy);
	return pthread_setschedprio(pthread_self(), priority) ? -1 : 0;
}

KOBJC_EXPORT int objc_thread_get_priority(void)
{
	struct sched_param parameters;
	int policy;

	if (pthread_getschedparam(pthread_self(), &policy, &parameters))
		return -1;
	return parameters.sched_priority;
}

KOBJC_EXPORT int objc_thread_set_data(void *data)
{
	thread_data = data;
	return 0;
}

KOBJC_EXPORT void *objc_thread_get_data(void)
{
	return thread_data;
}
