// SPDX-License-Identifier: MIT
/*
 * A page of counts that are all zero can be dropped, and comes back as it was.
 * So that no thread counts in between, a sweep first claims each word. Dropping
 * the page then releases them all at once.
 *
 * A sweep comes when the bytes of live objects have fallen by MIN_FALL and to a
 * quarter, and at each further quarter. It covers the leaves in which threads
 * were freeing objects when they reported their tallies.
 */
#include "sweep.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/lock.h"
#include "count.h"

/* A program that frees less will soon want the pages again. */
#define MIN_FALL (64L << 20)

__thread long kobjc_tally;
bool kobjc_sweeps_are_near;

/* All under kobjc_tree_lock, which also keeps a fork from copying a claim. */
static long live, highest;
static bool is_falling;
/* The first word of each leaf to sweep, in no order. */
static uint32_t **leaves;
static size_t leaf_count;

static void release(uint32_t *word, const uint32_t *end)
{
	for (; word < end; word++)
		__atomic_store_n(word, 0, __ATOMIC_RELEASE);
}

/* Claims all the words, or none. */
static bool claim(uint32_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (__atomic_load_n(&words[i], __ATOMIC_RELAXED))
			return false;
	for (size_t i = 0; i < count; i++) {
		uint32_t zero = 0;

		if (!kobjc_side_word_replace(&words[i], &zero,
					     KOBJC_COUNT_CLAIMED)) {
			release(words, words + i);
			return false;
		}
	}
	return true;
}

static void drop(uint32_t *start, uint32_t *end)
{
	/* It fails for locked memory. */
	if (start < end &&
	    madvise(start, (end - start) * sizeof(*start), MADV_DONTNEED))
		release(start, end);
}

static void sweep_leaf(uint32_t *words)
{
	size_t count = getpagesize() / sizeof(*words);
	uint32_t *start = words, *page = words;
	sigset_t all, old;

	/* A handler would wait for ever for this thread's claim. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	for (; page < words + KOBJC_LEAF_WORDS; page += count) {
		if (!claim(page, count)) {
			drop(start, page);
			start = page + count;
		}
	}
	drop(start, page);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static void note_leaf(const void *obj)
{
	uintptr_t first = (uintptr_t)obj >> KOBJC_LEAF_SHIFT
						    << KOBJC_LEAF_SHIFT;
	uint32_t *words = kobjc_side_word_find((void *)first, KOBJC_SIDE_COUNT);
	uint32_t **more;

	for (size_t i = leaf_count; i--;)
		if (leaves[i] == words)
			return;
	more = words ? reallocarray(leaves, leaf_count + 1, sizeof(*more)) :
		       NULL;
	if (more) {
		leaves = more;
		leaves[leaf_count++] = words;
	}
}

static void note_growth(void)
{
	if (is_falling)
		leaf_count = 0;
	is_falling = false;
	if (live > highest)
		highest = live;
	if (live > MIN_FALL / 2)
		__atomic_store_n(&kobjc_sweeps_are_near, true,
				 __ATOMIC_SEQ_CST);
}

static void note_shrinkage(const void *obj)
{
	note_leaf(obj);
	if (live > highest / 4 ||
	    highest - live < (is_falling ? 2 * KOBJC_TALLY_LIMIT : MIN_FALL))
		return;
	for (size_t i = 0; i < leaf_count; i++)
		sweep_leaf(leaves[i]);
	highest = live;
	is_falling = live > KOBJC_TALLY_LIMIT;
	if (!is_falling)
		leaf_count = 0;
}

void kobjc_report_tally(const void *obj)
{
	int saved_errno = errno;

	/* No thread waits for a sweep here: it reports with its next object. */
	if (pthread_mutex_trylock(&kobjc_tree_lock))
		return;
	live += kobjc_tally;
	/* Objects that were made by other means may have been freed. */
	if (live < 0)
		live = 0;
	if (kobjc_tally > 0)
		note_growth();
	else
		note_shrinkage(obj);
	kobjc_tally = 0;
	pthread_mutex_unlock(&kobjc_tree_lock);
	errno = saved_errno;
}

uint32_t kobjc_count_await(const uint32_t *word)
{
	int saved_errno = errno;
	uint32_t seen;

	/* Not a yield, which may never let a thread of lower priority run. */
	while ((seen = __atomic_load_n(word, __ATOMIC_ACQUIRE)) ==
	       KOBJC_COUNT_CLAIMED)
		syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen,
			&(struct timespec){ .tv_nsec = 100000 });
	errno = saved_errno;
	return seen;
}

void kobjc_count_store_again(uint32_t *word)
{
	KOBJC_HOLD(kobjc_tree_lock);

	__atomic_store_n(word, KOBJC_COUNT_DEALLOCATING, __ATOMIC_RELAXED);
}
