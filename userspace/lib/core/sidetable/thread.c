// SPDX-License-Identifier: MIT
/* Cleaning up after a thread. */
#include "thread.h"

#include <pthread.h>
#include <string.h>

#include "core/base/report.h"

static pthread_key_t exit_key;
static void (*cleanups[KOBJC_THREAD_CLEANUPS])(void);

/* If a later destructor sets the key again, glibc calls this again. */
static void thread_ended(void *unused __attribute__((unused)))
{
	for (int step = 0; step < KOBJC_THREAD_CLEANUPS; step++) {
		void (*cleanup)(void) =
			__atomic_load_n(&cleanups[step], __ATOMIC_RELAXED);

		if (cleanup)
			cleanup();
	}
}

static void check(int error)
{
	if (error)
		kobjc_fatal("cannot watch for the end of a thread: %s",
			    strerror(error));
}

static void create_key(void)
{
	check(pthread_key_create(&exit_key, thread_ended));
}

void kobjc_at_thread_exit(enum kobjc_thread_cleanup step,
			  void (*function)(void))
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	__atomic_store_n(&cleanups[step], function, __ATOMIC_RELAXED);
	pthread_once(&once, create_key);
	check(pthread_setspecific(exit_key, &exit_key));
}
