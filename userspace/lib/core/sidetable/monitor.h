/* SPDX-License-Identifier: MIT */
/* A recursive lock for any address, as @synchronized needs. NULL has none. */
#ifndef KOBJC_CORE_SIDETABLE_MONITOR_H
#define KOBJC_CORE_SIDETABLE_MONITOR_H

/* Returns zero. */
int kobjc_monitor_enter(const void *obj);
/* Returns zero, or -1 if this thread does not hold the lock. */
int kobjc_monitor_exit(const void *obj);

#endif /* KOBJC_CORE_SIDETABLE_MONITOR_H */
