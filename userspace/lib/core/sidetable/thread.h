/* SPDX-License-Identifier: MIT */
/* What a thread leaves behind when it ends. */
#ifndef KOBJC_CORE_SIDETABLE_THREAD_H
#define KOBJC_CORE_SIDETABLE_THREAD_H

/* In the order that they run. */
enum kobjc_thread_cleanup {
	KOBJC_DRAIN_POOLS,
	KOBJC_LEAVE_MONITORS,
	KOBJC_LEAVE_HOME,
	KOBJC_THREAD_CLEANUPS
};

/* Has @function called as that @step when this thread ends, and maybe others. */
void kobjc_at_thread_exit(enum kobjc_thread_cleanup step,
			  void (*function)(void));

#endif /* KOBJC_CORE_SIDETABLE_THREAD_H */
