// SPDX-License-Identifier: MIT
/* Starting the runtime when it is first needed. */

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/compiler.h"
#include "core/base/report.h"
#include "device.h"
#include "startup.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*populate_runtime)(void);
/* False once the runtime has started. It and @failure change under the lock. */
static bool pending;
static char failure[KOBJC_REASON_SIZE];
/* The thread that is calling @populate_runtime, or zero. */
static pthread_t populator;

void kobjc_startup_lock(void)
{
	pthread_mutex_lock(&lock);
}

void kobjc_startup_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

void kobjc_defer_startup(void (*populate)(void))
{
	populate_runtime = populate;
	pending = true;
}

/* Another thread may be reading the last one, so the same is not written again. */
static void record_failure(const char *reason)
{
	if (strcmp(failure, reason) != 0)
		memcpy(failure, reason, strlen(reason) + 1);
}

static void attempt(void)
{
	char reason[KOBJC_REASON_SIZE];

	if (!kobjc_device_create(reason)) {
		record_failure(reason);
		return;
	}

	__atomic_store_n(&populator, pthread_self(), __ATOMIC_RELAXED);
	if (populate_runtime)
		populate_runtime();
	__atomic_store_n(&populator, 0, __ATOMIC_RELAXED);
	__atomic_store_n(&pending, false, __ATOMIC_RELEASE);
}

/* Not inlined, to keep its frame off the stack of a signal handler's miss. */
__attribute__((noinline)) static const char *start(void)
{
	int saved_errno = errno, cancellation;
	sigset_t all, previous;
	const char *reason;

	/* A handler may send too, and a send is no cancellation point. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);

	kobjc_startup_lock();
	if (pending)
		attempt();
	reason = pending ? failure : NULL;
	kobjc_startup_unlock();

	pthread_setcancelstate(cancellation, NULL);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	errno = saved_errno;
	return reason;
}

static bool is_pending(void)
{
	return __atomic_load_n(&pending, __ATOMIC_ACQUIRE) &&
	       __atomic_load_n(&populator, __ATOMIC_RELAXED) != pthread_self();
}

const char *kobjc_try_startup(void)
{
	return is_pending() ? start() : NULL;
}

/* <objc/kobjc.h> declares it for programs. */
KOBJC_EXPORT const char *kobjc_unavailable_reason(void)
{
	char reason[KOBJC_REASON_SIZE];
	int saved_errno = errno;

	if (kobjc_try_startup())
		return failure;
	if (kobjc_device_check(reason)) {
		errno = saved_errno;
		return NULL;
	}

	kobjc_startup_lock();
	record_failure(reason);
	kobjc_startup_unlock();
	errno = saved_errno;
	return failure;
}

void kobjc_start_up(void)
{
	const char *reason = kobjc_try_startup();

	if (!reason)
		return;
	kobjc_report("%s", reason);
	exit(EXIT_FAILURE);
}
