// SPDX-License-Identifier: MIT
/* Threads that start with a message. */

#include <pthread.h>
#include <stdlib.h>

#include "core/base/report.h"
#include "gnu/send/send.h"
#include "gnu/thread/mutex.h"

struct start {
	id object;
	SEL sel;
	id argument;
};

static void (*threads_callback)(void);
static bool has_threads;

/* Announces a thread that the program has made, so no callback is due. */
KOBJC_EXPORT void objc_thread_add(void)
{
	__atomic_store_n(&has_threads, true, __ATOMIC_RELAXED);
}

KOBJC_EXPORT void *objc_set_thread_callback(void (*callback)(void))
{
	return (void *)__atomic_exchange_n(&threads_callback, callback,
					   __ATOMIC_ACQ_REL);
}

static void *run_thread(void *data)
{
	struct start start = *(struct start *)data;

	free(data);
	if (!__atomic_exchange_n(&has_threads, true, __ATOMIC_RELAXED) &&
	    threads_callback)
		threads_callback();
	objc_msg_lookup(start.object, start.sel)(start.object, start.sel,
						 start.argument);
	return &__objc_thread_exit_status;
}

KOBJC_EXPORT void *objc_thread_detach(SEL sel, id object, id argument)
{
	struct start *start = kobjc_must(malloc(sizeof(*start)));
	pthread_t thread;

	*start = (struct start){ object, sel, argument };
	if (pthread_create(&thread, NULL, run_thread, start)) {
		free(start);
		return NULL;
	}
	pthread_detach(thread);
	return (void *)thread;
}
