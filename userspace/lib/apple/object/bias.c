// SPDX-License-Identifier: MIT
/* Taking the counts of a slab from their owner. */
#include "bias.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "barrier.h"

static void advance(void **owner, void *from, void *to)
{
	__atomic_compare_exchange_n(owner, &from, to, false, __ATOMIC_SEQ_CST,
				    __ATOMIC_SEQ_CST);
}

/*
 * Each thread that finds the work unfinished does all of it, so none waits for
 * another. The caller keeps @obj alive, and so the slab keeps its home.
 */
void kobjc_share_slab(const void *obj)
{
	struct kobjc_home *home = kobjc_slab_of(obj)->home;
	void **owner = kobjc_owner_of(obj);

	advance(owner, home, KOBJC_BEING_SHARED);
	if (home != kobjc_home)
		kobjc_barrier_all_threads();
	advance(owner, KOBJC_BEING_SHARED, KOBJC_SHARED);
}

void kobjc_await_hazard(const void *obj)
{
	const struct kobjc_home *home =
		kobjc_in_heap(obj) ? kobjc_slab_of(obj)->home : NULL;
	int saved_errno = errno;

	if (!KOBJC_HAS_OWNERS || !home || home == kobjc_home)
		return;
	kobjc_revoke_bias(obj);
	/* A nap, since a yield may never let a thread of lower priority run. */
	while (__atomic_load_n(&home->hazard, __ATOMIC_ACQUIRE) == obj)
		syscall(SYS_futex, &(int){ 0 }, FUTEX_WAIT_PRIVATE, 0,
			&(struct timespec){ .tv_nsec = 50000 });
	errno = saved_errno;
}

void kobjc_note_nested(const void *obj)
{
	if (!kobjc_in_heap(obj) || kobjc_starts_cell(obj))
		return;
	kobjc_revoke_bias(obj);
	__atomic_store_n(kobjc_owner_of(obj), KOBJC_HAS_NESTED,
			 __ATOMIC_RELEASE);
}
