/* SPDX-License-Identifier: MIT */
/* The spin lock and the counters that older Mac sources use. */
#ifndef _OSATOMIC_H_
#define _OSATOMIC_H_

#include <os/lock.h>

typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0
#define OSSpinLockLock(lock) os_unfair_lock_lock((os_unfair_lock_t)(lock))
#define OSSpinLockTry(lock) os_unfair_lock_trylock((os_unfair_lock_t)(lock))
#define OSSpinLockUnlock(lock) os_unfair_lock_unlock((os_unfair_lock_t)(lock))

/* Each is a full barrier, and returns the new value or whether it swapped. */
#define OSAtomicAdd32(amount, value) __sync_add_and_fetch(value, amount)
#define OSAtomicIncrement32(value) __sync_add_and_fetch(value, 1)
#define OSAtomicDecrement32(value) __sync_sub_and_fetch(value, 1)
#define OSAtomicCompareAndSwap32(from, to, value) \
	__sync_bool_compare_and_swap(value, from, to)
#define OSMemoryBarrier() __sync_synchronize()

#define OSAtomicAdd32Barrier OSAtomicAdd32
#define OSAtomicAdd64 OSAtomicAdd32
#define OSAtomicAdd64Barrier OSAtomicAdd32
#define OSAtomicIncrement32Barrier OSAtomicIncrement32
#define OSAtomicIncrement64 OSAtomicIncrement32
#define OSAtomicIncrement64Barrier OSAtomicIncrement32
#define OSAtomicDecrement32Barrier OSAtomicDecrement32
#define OSAtomicDecrement64 OSAtomicDecrement32
#define OSAtomicDecrement64Barrier OSAtomicDecrement32
#define OSAtomicCompareAndSwap32Barrier OSAtomicCompareAndSwap32
#define OSAtomicCompareAndSwapPtr OSAtomicCompareAndSwap32
#define OSAtomicCompareAndSwapPtrBarrier OSAtomicCompareAndSwap32

#endif /* _OSATOMIC_H_ */
