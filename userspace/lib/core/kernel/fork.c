// SPDX-License-Identifier: MIT
/*
 * Fork. These handlers run last before the fork and first after it, so all that
 * are registered later may still send messages. Signals stay blocked in between,
 * because the child starts without an arena.
 */

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "core/base/lock.h"
#include "core/base/report.h"
#include "device.h"
#include "fork.h"
#include "gate.h"
#include "memo.h"
#include "startup.h"

/* Under the closed gate. */
static sigset_t saved_signals;

static void before_fork(void)
{
	int saved_errno = errno;
	sigset_t all, previous;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	kobjc_startup_lock();
	pthread_mutex_lock(&kobjc_tree_lock);
	kobjc_gate_close();
	saved_signals = previous;
	if (kobjc_device_is_open())
		kobjc_device_clone();
	errno = saved_errno;
}

static void after_fork(void (*settle_clone)(void))
{
	sigset_t previous = saved_signals;
	int saved_errno = errno;
	int cancellation;

	/* close() would act on a cancellation, and leave the gate shut. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	if (kobjc_device_is_open())
		settle_clone();
	kobjc_gate_open();
	pthread_mutex_unlock(&kobjc_tree_lock);
	kobjc_startup_unlock();
	pthread_setcancelstate(cancellation, NULL);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	errno = saved_errno;
}

static void resume_parent(void)
{
	after_fork(kobjc_device_drop_clone);
}

/*
 * fork() cannot wait for the edit lock or the name lock, whose holders may be
 * waiting at the gate. It need not: an edit shows nothing until its last step.
 */
static void resume_child(void)
{
	pthread_mutex_init(&kobjc_edit_lock, NULL);
	pthread_mutex_init(&kobjc_name_lock, NULL);
	kobjc_memo_resume_child();
	after_fork(kobjc_device_adopt_clone);
}

void kobjc_watch_forks(void)
{
	if (pthread_atfork(before_fork, resume_parent, resume_child))
		kobjc_fatal("out of memory");
}
