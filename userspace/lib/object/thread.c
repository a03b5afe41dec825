// SPDX-License-Identifier: MIT
/* Cleaning up after a thread. */
#include "thread.h"

#include <pthread.h>
#include <string.h>

#include "kernel/report.h"

static pthread_key_t exit_key;

/* If a later destructor sets the key again, glibc calls this again. */
static void thread_ended(void *unused __attribute__((unused)))
{
	kobjc_drain_thread_pools();
	kobjc_leave_thread_monitors();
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

void kobjc_watch_thread(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, create_key);
	check(pthread_setspecific(exit_key, &exit_key));
}
