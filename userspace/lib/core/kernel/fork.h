/* SPDX-License-Identifier: MIT */
/* What gives the child of a fork a runtime of its own. */
#ifndef KOBJC_CORE_KERNEL_FORK_H
#define KOBJC_CORE_KERNEL_FORK_H

/* Comes before any other pthread_atfork() of the library's. */
void kobjc_watch_forks(void);

#endif /* KOBJC_CORE_KERNEL_FORK_H */
