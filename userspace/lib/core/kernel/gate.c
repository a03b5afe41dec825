// SPDX-License-Identifier: MIT
/* The fork gate. */

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "gate.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/*
 * Odd while the gate is closed. It is written under the lock and ahead of the
 * clone, so whoever has an answer that is newer than the clone sees it odd.
 */
static uint32_t turns;
/* The thread that has closed it, or zero. */
static pthread_t closer;

bool kobjc_gate_is_open(void)
{
	return !(__atomic_load_n(&turns, __ATOMIC_SEQ_CST) & 1);
}

/* One turn is enough, so a run of forks starves nobody. */
void kobjc_gate_pass(void)
{
	uint32_t seen = __atomic_load_n(&turns, __ATOMIC_SEQ_CST);

	if (!(seen & 1) ||
	    __atomic_load_n(&closer, __ATOMIC_RELAXED) == pthread_self())
		return;
	while (__atomic_load_n(&turns, __ATOMIC_SEQ_CST) == seen)
		syscall(SYS_futex, &turns, FUTEX_WAIT_PRIVATE, seen, NULL);
}

void kobjc_gate_hold(void)
{
	pthread_mutex_lock(&lock);
}

void kobjc_gate_release(void)
{
	pthread_mutex_unlock(&lock);
}

void kobjc_gate_close(void)
{
	kobjc_gate_hold();
	__atomic_store_n(&closer, pthread_self(), __ATOMIC_RELAXED);
	__atomic_add_fetch(&turns, 1, __ATOMIC_SEQ_CST);
}

void kobjc_gate_open(void)
{
	__atomic_add_fetch(&turns, 1, __ATOMIC_SEQ_CST);
	syscall(SYS_futex, &turns, FUTEX_WAKE_PRIVATE, INT_MAX);
	__atomic_store_n(&closer, 0, __ATOMIC_RELAXED);
	kobjc_gate_release();
}
