// SPDX-License-Identifier: MIT
/*
 * @synchronized. An address's lock is a futex in its word of the side table, so no two
 * objects share one and none needs freeing. How often it is held is known only
 * to the holder, from its own list.
 */
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/dict.h"
#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "core/dispatch/wait.h"
#include "core/sidetable/sidetable.h"
#include "core/sidetable/thread.h"
#include "monitor.h"
#include "object/front-end.h"

#define FIRST_CAPACITY 8

/*
 * A held word has the process's stamp, the owner's id and perhaps WAITERS. The
 * stamp changes in the child of a fork, which frees the locks of the lost threads.
 */
#define WAITERS 0x1U
#define STAMP_STEP (1U << (KOBJC_OWNER_SHIFT + KOBJC_OWNER_BITS))

static uint32_t stamp;

/* A tagged pointer has no word in the side table, but one of these while it needs it. */
struct loose_word {
	uint32_t word;
	size_t users;
};

/* From a tagged pointer to its own, under kobjc_tree_lock. */
static struct kobjc_dict loose_words;

struct hold {
	const void *obj;
	uint32_t *word;
	/* An earlier entry in the list has the lock. */
	bool nested;
};

static __thread struct {
	struct hold *holds;
	size_t count;
	size_t capacity;
	/* What this thread puts in a word that it locks. */
	uint32_t claim;
} held;

static struct hold *latest_hold(const uint32_t *word)
{
	for (size_t i = held.count; i--;)
		if (held.holds[i].word == word)
			return &held.holds[i];
	return NULL;
}

/* Adds @change to the users of its word. The result is NULL once it has none. */
__attribute__((cold)) static uint32_t *use_loose_word(const void *obj,
						      int change)
{
	struct loose_word *loose;

	KOBJC_HOLD(kobjc_tree_lock);
	loose = kobjc_dict_get(&loose_words, obj) ?:
			kobjc_must(calloc(1, sizeof(*loose)));
	loose->users += change;
	kobjc_dict_set(&loose_words, obj, loose->users ? loose : NULL);
	if (loose->users)
		return &loose->word;
	free(loose);
	return NULL;
}

/* As gettid(), which a sandbox may forbid. Linux puts the id in that of the clock. */
static uint32_t thread_id(void)
{
	clockid_t clock = 0;

	pthread_getcpuclockid(pthread_self(), &clock);
	return ~(uint32_t)clock >> 3;
}

static void leave_thread_monitors(void);

__attribute__((cold, noinline)) static void grow(void)
{
	held.claim = stamp | thread_id() << KOBJC_OWNER_SHIFT;
	if (!held.capacity)
		kobjc_at_thread_exit(KOBJC_LEAVE_MONITORS,
				     leave_thread_monitors);
	held.capacity = held.capacity * 2 ?: FIRST_CAPACITY;
	held.holds = kobjc_must(
		reallocarray(held.holds, held.capacity, sizeof(*held.holds)));
}

__attribute__((cold, noinline)) static void
futex(uint32_t *word, int operation, uint32_t value, const void *obj)
{
	int saved_errno = errno;

	syscall(SYS_futex, word, operation, value, NULL, obj,
		kobjc_wait_mark((uintptr_t)word));
	errno = saved_errno;
}

static bool is_held(uint32_t value)
{
	return value && (value ^ stamp) < STAMP_STEP;
}

/* Returns false if this thread has the lock already. */
__attribute__((noinline)) static bool lock_slowly(uint32_t *word,
						  const void *obj)
{
	if (latest_hold(word))
		return false;
	for (;;) {
		uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
		uint32_t value = (is_held(seen) ? seen : held.claim) | WAITERS;

		if (!kobjc_side_word_replace(word, &seen, value))
			continue;
		if (!is_held(seen))
			return true;
		futex(word, FUTEX_WAIT_PRIVATE, value, obj);
	}
}

static bool lock(uint32_t *word, const void *obj)
{
	uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);

	return kobjc_likely(!seen &&
			    kobjc_side_word_replace(word, &seen, held.claim)) ||
	       lock_slowly(word, obj);
}

static void unlock(uint32_t *word)
{
	kobjc_happens_before(word);
	if (__libc_single_threaded)
		__atomic_store_n(word, 0, __ATOMIC_RELEASE);
	else if (__atomic_exchange_n(word, 0, __ATOMIC_RELEASE) & WAITERS)
		futex(word, FUTEX_WAKE_PRIVATE, 1, NULL);
}

static void end_hold(const struct hold *hold)
{
	if (!hold->nested)
		unlock(hold->word);
	if (kobjc_is_tagged(hold->obj))
		use_loose_word(hold->obj, -1);
}

int kobjc_monitor_enter(const void *obj)
{
	struct hold hold;

	if (!obj)
		return 0;
	if (kobjc_unlikely(held.count == held.capacity))
		grow();
	hold.obj = obj;
	hold.word = kobjc_is_tagged(obj) ?
			    use_loose_word(obj, 1) :
			    kobjc_side_word(obj, KOBJC_SIDE_MONITOR);
	hold.nested = !lock(hold.word, obj);
	held.holds[held.count++] = hold;
	kobjc_happens_after(hold.word);
	return 0;
}

int kobjc_monitor_exit(const void *obj)
{
	struct hold *hold;

	if (!obj)
		return 0;
	hold = latest_hold(
		kobjc_is_tagged(obj) ?
			use_loose_word(obj, 0) :
			kobjc_side_word_find(obj, KOBJC_SIDE_MONITOR));
	if (kobjc_unlikely(!hold))
		return -1;
	end_hold(hold);
	held.count--;
	if (kobjc_unlikely(hold != &held.holds[held.count]))
		memmove(hold, hold + 1,
			(&held.holds[held.count] - hold) * sizeof(*hold));
	return 0;
}

/* Both ABIs have these two, with the same results. */
extern KOBJC_EXPORT typeof(kobjc_monitor_enter) objc_sync_enter
	__attribute__((alias("kobjc_monitor_enter")));
extern KOBJC_EXPORT typeof(kobjc_monitor_exit) objc_sync_exit
	__attribute__((alias("kobjc_monitor_exit")));

void kobjc_monitors_enter(const void *a, const void *b)
{
	kobjc_monitor_enter((uintptr_t)a < (uintptr_t)b ? a : b);
	kobjc_monitor_enter((uintptr_t)a < (uintptr_t)b ? b : a);
}

void kobjc_monitors_exit(const void *a, const void *b)
{
	kobjc_monitor_exit(a);
	kobjc_monitor_exit(b);
}

static void exit_both(const void *const (*pair)[2])
{
	kobjc_monitors_exit((*pair)[0], (*pair)[1]);
}

/*
 * @copy is the program's code, so it gets the monitors of the two addresses
 * and not their stripes. Either may be the ivar.
 */
KOBJC_EXPORT void objc_copyCppObjectAtomic(void *to, const void *from,
					   void (*copy)(void *, const void *))
{
	__attribute__((cleanup(exit_both), unused))
	const void *const pair[] = { to, from };

	kobjc_monitors_enter(to, from);
	copy(to, from);
}

static void leave_thread_monitors(void)
{
	for (; held.count; held.count--)
		end_hold(&held.holds[held.count - 1]);
	free(held.holds);
	held.holds = NULL;
	held.capacity = 0;
}

static void restamp_in_child(void)
{
	stamp += STAMP_STEP;
	held.claim = stamp | thread_id() << KOBJC_OWNER_SHIFT;
	for (size_t i = 0; i < held.count; i++)
		*held.holds[i].word = held.claim;
}

__attribute__((constructor)) static void guard_monitors_across_fork(void)
{
	if (pthread_atfork(NULL, NULL, restamp_in_child))
		kobjc_fatal("out of memory for a fork handler");
}
