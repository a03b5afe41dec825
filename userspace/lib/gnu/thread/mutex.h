/* SPDX-License-Identifier: MIT */
/* The recursive mutexes of <objc/thr.h>. */
#ifndef KOBJC_GNU_THREAD_MUTEX_H
#define KOBJC_GNU_THREAD_MUTEX_H

#include "gnu/abi/abi.h"

/* Programs read the first two. */
struct objc_mutex {
	void *owner;
	int depth;
	/* A pthread_mutex_t. */
	void *backend;
};

/* Both return the depth that the mutex then has, or -1. */
KOBJC_EXPORT int objc_mutex_lock(struct objc_mutex *mutex);
KOBJC_EXPORT int objc_mutex_unlock(struct objc_mutex *mutex);

/* As objc_mutex_lock(), but it gives up after a twentieth of a second. */
int kobjc_mutex_lock_briefly(struct objc_mutex *mutex);

/* Safe in a signal handler. */
bool kobjc_mutex_is_mine(const struct objc_mutex *mutex);

KOBJC_EXPORT void *objc_thread_id(void);
KOBJC_EXPORT extern int __objc_thread_exit_status;

#endif /* KOBJC_GNU_THREAD_MUTEX_H */
