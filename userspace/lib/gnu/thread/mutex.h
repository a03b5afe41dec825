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

KOBJC_EXPORT void *objc_thread_id(void);

#endif /* KOBJC_GNU_THREAD_MUTEX_H */
