/* SPDX-License-Identifier: MIT */
/* A recursive lock for any address, as @synchronized needs. NULL has none. */
#ifndef KOBJC_COMMON_OBJECT_MONITOR_H
#define KOBJC_COMMON_OBJECT_MONITOR_H

/* Returns zero. */
int kobjc_monitor_enter(const void *obj);
/* Returns zero, or -1 if this thread does not hold the lock. */
int kobjc_monitor_exit(const void *obj);

/* Those of two addresses, the lower one first. */
void kobjc_monitors_enter(const void *a, const void *b);
void kobjc_monitors_exit(const void *a, const void *b);

#endif /* KOBJC_COMMON_OBJECT_MONITOR_H */
