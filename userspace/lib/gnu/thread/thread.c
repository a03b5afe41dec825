// SPDX-License-Identifier: MIT
/* The threads of <objc/thr.h>. */

#include <pthread.h>
#include <sched.h>

#include "mutex.h"

KOBJC_EXPORT int __objc_thread_exit_status;

static __thread void *thread_data;

/* POSIX threads need no setting up, and the runtime keeps no count of them. */
KOBJC_EXPORT int __objc_init_thread_system(void)
{
	return 0;
}

KOBJC_EXPORT void objc_thread_remove(void)
{
}

KOBJC_EXPORT int objc_thread_exit(void)
{
	pthread_exit(&__objc_thread_exit_status);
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
