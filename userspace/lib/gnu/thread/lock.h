/* SPDX-License-Identifier: MIT */
/* The two locks of libobjc.so.4, outermost first. */
#ifndef KOBJC_GNU_THREAD_LOCK_H
#define KOBJC_GNU_THREAD_LOCK_H

#include "core/base/lock.h"
#include "mutex.h"

/*
 * The runtime mutex. Each +initialize runs under it, so that only one runs at a
 * time, as programs built for GCC's runtime expect. It is recursive.
 */
KOBJC_EXPORT extern struct objc_mutex *__objc_runtime_mutex;

/*
 * The table lock. It guards writes to the library's tables and to classes. The
 * program's code and the dynamic loader never run under it; a fork waits for it.
 */
extern pthread_mutex_t kobjc_table_lock;

/* Comes after kobjc_watch_forks(): the lock's holder may be at the fork gate. */
void kobjc_guard_locks_across_fork(void);

#endif /* KOBJC_GNU_THREAD_LOCK_H */
