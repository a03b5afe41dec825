// SPDX-License-Identifier: MIT
/* The mutexes and conditions of <objc/thr.h>. */

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "core/base/report.h"
#include "mutex.h"

struct objc_condition {
	/* A pthread_cond_t. */
	void *backend;
};

void *objc_thread_id(void)
{
	return (void *)pthread_self();
}

bool kobjc_mutex_is_mine(const struct objc_mutex *mutex)
{
	return __atomic_load_n(&mutex->owner, __ATOMIC_RELAXED) ==
	       objc_thread_id();
}

static int set_owner(struct objc_mutex *mutex, void *owner)
{
	__atomic_store_n(&mutex->owner, owner, __ATOMIC_RELAXED);
	mutex->depth = !!owner;
	return mutex->depth;
}

KOBJC_EXPORT struct objc_mutex *objc_mutex_allocate(void)
{
	struct objc_mutex *mutex = kobjc_must(calloc(1, sizeof(*mutex)));

	mutex->backend = kobjc_must(malloc(sizeof(pthread_mutex_t)));
	pthread_mutex_init(mutex->backend, NULL);
	return mutex;
}

static int acquire(struct objc_mutex *mutex, int (*lock)(pthread_mutex_t *))
{
	if (!mutex)
		return -1;
	if (kobjc_mutex_is_mine(mutex))
		return ++mutex->depth;
	return lock(mutex->backend) ? -1 : set_owner(mutex, objc_thread_id());
}

int objc_mutex_lock(struct objc_mutex *mutex)
{
	return acquire(mutex, pthread_mutex_lock);
}

static int lock_briefly(pthread_mutex_t *backend)
{
	const long second = 1000000000, patience = second / 20;
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += (deadline.tv_nsec + patience) / second;
	deadline.tv_nsec = (deadline.tv_nsec + patience) % second;
	return pthread_mutex_timedlock(backend, &deadline);
}

int kobjc_mutex_lock_briefly(struct objc_mutex *mutex)
{
	return acquire(mutex, lock_briefly);
}

KOBJC_EXPORT int objc_mutex_trylock(struct objc_mutex *mutex)
{
	return acquire(mutex, pthread_mutex_trylock);
}

int objc_mutex_unlock(struct objc_mutex *mutex)
{
	if (!mutex || !kobjc_mutex_is_mine(mutex))
		return -1;
	if (mutex->depth > 1)
		return --mutex->depth;
	set_owner(mutex, NULL);
	return pthread_mutex_unlock(mutex->backend) ? -1 : 0;
}

/* Waits for the mutex first, and returns the depth that it reached. */
KOBJC_EXPORT int objc_mutex_deallocate(struct objc_mutex *mutex)
{
	int depth = objc_mutex_lock(mutex);

	if (depth < 0)
		return depth;
	pthread_mutex_unlock(mutex->backend);
	pthread_mutex_destroy(mutex->backend);
	free(mutex->backend);
	free(mutex);
	return depth;
}

KOBJC_EXPORT struct objc_condition *objc_condition_allocate(void)
{
	struct objc_condition *condition =
		kobjc_must(malloc(sizeof(*condition)));

	condition->backend = kobjc_must(malloc(sizeof(pthread_cond_t)));
	pthread_cond_init(condition->backend, NULL);
	return condition;
}

KOBJC_EXPORT int objc_condition_signal(struct objc_condition *condition)
{
	return !condition || pthread_cond_signal(condition->backend) ? -1 : 0;
}

KOBJC_EXPORT int objc_condition_broadcast(struct objc_condition *condition)
{
	return !condition || pthread_cond_broadcast(condition->backend) ? -1 :
									  0;
}

KOBJC_EXPORT int objc_condition_deallocate(struct objc_condition *condition)
{
	if (objc_condition_broadcast(condition) ||
	    pthread_cond_destroy(condition->backend))
		return -1;
	free(condition->backend);
	free(condition);
	return 0;
}

/* The caller holds @mutex exactly once. */
KOBJC_EXPORT int objc_condition_wait(struct objc_condition *condition,
				     struct objc_mutex *mutex)
{
	if (!condition || !mutex || !kobjc_mutex_is_mine(mutex) ||
	    mutex->depth > 1)
		return -1;
	set_owner(mutex, NULL);
	pthread_cond_wait(condition->backend, mutex->backend);
	set_owner(mutex, objc_thread_id());
	return 0;
}
