/* SPDX-License-Identifier: MIT */
/* os_unfair_lock, on a futex. */
#ifndef __OS_LOCK__
#define __OS_LOCK__

#include <linux/futex.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct os_unfair_lock_s {
	/* 0 if it is free, 1 if it is held, and 2 if a thread may be waiting. */
	uint32_t state;
} os_unfair_lock, *os_unfair_lock_t;

#define OS_UNFAIR_LOCK_INIT ((os_unfair_lock){ 0 })

static inline bool os_unfair_lock_trylock(os_unfair_lock_t lock)
{
	return __sync_bool_compare_and_swap(&lock->state, 0, 1);
}

static inline void os_unfair_lock_lock(os_unfair_lock_t lock)
{
	if (os_unfair_lock_trylock(lock))
		return;
	while (__atomic_exchange_n(&lock->state, 2, __ATOMIC_ACQUIRE))
		syscall(SYS_futex, &lock->state, FUTEX_WAIT_PRIVATE, 2, NULL);
}

static inline void os_unfair_lock_unlock(os_unfair_lock_t lock)
{
	if (__atomic_exchange_n(&lock->state, 0, __ATOMIC_RELEASE) == 2)
		syscall(SYS_futex, &lock->state, FUTEX_WAKE_PRIVATE, 1);
}

#endif /* __OS_LOCK__ */
