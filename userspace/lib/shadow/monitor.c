// SPDX-License-Identifier: MIT
/*
 * @synchronized. An address's lock is a futex in its shadow word, so no two
 * objects share one and none needs freeing. Who holds it, and how often, is
 * known only to the holder, from its own list.
 */
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <objc/objc-arc.h>
#include <objc/objc-sync.h>

#include "kernel/report.h"
#include "kernel/sanitizer.h"
#include "shadow.h"
#include "thread.h"

#define FIRST_CAPACITY 8

/*
 * A held word is the process's stamp, with or without WAITERS. The stamp
 * changes in the child of a fork, which frees the locks of the lost threads.
 */
#define WAITERS 0x1U
#define STAMP_STEP 0x2U

static uint32_t stamp = STAMP_STEP;

struct hold {
	uint32_t *word;
	/* An earlier entry in the list has the lock. */
	bool nested;
};

static __thread struct {
	struct hold *holds;
	size_t count;
	size_t capacity;
} held;

static struct hold *latest_hold(const uint32_t *word)
{
	for (size_t i = held.count; i--;)
		if (held.holds[i].word == word)
			return &held.holds[i];
	return NULL;
}

static void leave_thread_monitors(void);

__attribute__((cold, noinline)) static void grow(void)
{
	if (!held.capacity)
		kobjc_at_thread_exit(KOBJC_LEAVE_MONITORS,
				     leave_thread_monitors);
	held.capacity = held.capacity * 2 ?: FIRST_CAPACITY;
	held.holds = kobjc_must(
		reallocarray(held.holds, held.capacity, sizeof(*held.holds)));
}

__attribute__((cold, noinline)) static void futex(uint32_t *word, int operation,
						  uint32_t value)
{
	int saved_errno = errno;

	syscall(SYS_futex, word, operation, value, NULL);
	errno = saved_errno;
}

static bool is_held(uint32_t value)
{
	return (value & ~WAITERS) == stamp;
}

/* Returns false if this thread has the lock already. */
__attribute__((noinline)) static bool lock_slowly(uint32_t *word)
{
	if (latest_hold(word))
		return false;
	while (is_held(
		__atomic_exchange_n(word, stamp | WAITERS, __ATOMIC_ACQUIRE)))
		futex(word, FUTEX_WAIT_PRIVATE, stamp | WAITERS);
	return true;
}

static bool lock(uint32_t *word)
{
	uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);

	return kobjc_likely(!seen &&
			    kobjc_shadow_replace(word, &seen, stamp)) ||
	       lock_slowly(word);
}

static void unlock(uint32_t *word)
{
	kobjc_happens_before(word);
	if (__libc_single_threaded)
		__atomic_store_n(word, 0, __ATOMIC_RELEASE);
	else if (__atomic_exchange_n(word, 0, __ATOMIC_RELEASE) & WAITERS)
		futex(word, FUTEX_WAKE_PRIVATE, 1);
}

int objc_sync_enter(id obj)
{
	struct hold hold;

	if (!obj)
		return OBJC_SYNC_SUCCESS;
	if (kobjc_unlikely(held.count == held.capacity))
		grow();
	hold.word = kobjc_shadow(obj, KOBJC_SHADOW_MONITOR);
	hold.nested = !lock(hold.word);
	held.holds[held.count++] = hold;
	kobjc_happens_after(hold.word);
	return OBJC_SYNC_SUCCESS;
}

int objc_sync_exit(id obj)
{
	struct hold *hold;

	if (!obj)
		return OBJC_SYNC_SUCCESS;
	hold = latest_hold(kobjc_shadow_find(obj, KOBJC_SHADOW_MONITOR));
	if (kobjc_unlikely(!hold))
		return OBJC_SYNC_NOT_OWNING_THREAD_ERROR;
	if (!hold->nested)
		unlock(hold->word);
	held.count--;
	if (kobjc_unlikely(hold != &held.holds[held.count]))
		memmove(hold, hold + 1,
			(&held.holds[held.count] - hold) * sizeof(*hold));
	return OBJC_SYNC_SUCCESS;
}

struct address_pair {
	const void *low, *high;
};

static void leave_both(struct address_pair *pair)
{
	objc_sync_exit((id)pair->high);
	objc_sync_exit((id)pair->low);
}

/*
 * @copy is the program's code, so it gets the monitors of the two addresses
 * and not their stripes. Either may be the ivar.
 */
void objc_copyCppObjectAtomic(void *to, const void *from,
			      void (*copy)(void *, const void *))
{
	struct address_pair pair __attribute__((cleanup(leave_both))) = {
		.low = (uintptr_t)to < (uintptr_t)from ? to : from,
		.high = (uintptr_t)to < (uintptr_t)from ? from : to,
	};

	objc_sync_enter((id)pair.low);
	objc_sync_enter((id)pair.high);
	copy(to, from);
}

static void leave_thread_monitors(void)
{
	for (; held.count; held.count--)
		if (!held.holds[held.count - 1].nested)
			unlock(held.holds[held.count - 1].word);
	free(held.holds);
	held.holds = NULL;
	held.capacity = 0;
}

static void restamp_in_child(void)
{
	stamp += STAMP_STEP;
	for (size_t i = 0; i < held.count; i++)
		*held.holds[i].word = stamp;
}

__attribute__((constructor)) static void guard_monitors_across_fork(void)
{
	if (pthread_atfork(NULL, NULL, restamp_in_child))
		kobjc_fatal("out of memory for a fork handler");
}
