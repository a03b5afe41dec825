// SPDX-License-Identifier: MIT
/* Taking the counts of a slab from their owner. */
#include "bias.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "barrier.h"

/* Not a yield, which may never let a thread of lower priority run. */
static void await_end_of_peek(const struct kobjc_home *home)
{
	for (int spins = 0;
	     __atomic_load_n(&home->is_peeking, __ATOMIC_ACQUIRE); spins++)
		if (spins > 1000)
			syscall(SYS_nanosleep,
				&(struct timespec){ .tv_nsec = 50000 }, NULL);
}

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
	int saved_errno = errno;

	advance(owner, home, KOBJC_BEING_SHARED);
	if (home != kobjc_home) {
		kobjc_barrier_all_threads();
		await_end_of_peek(home);
	}
	advance(owner, KOBJC_BEING_SHARED, KOBJC_SHARED);
	errno = saved_errno;
}

void kobjc_admit_guest(const void *obj)
{
	if (!kobjc_in_heap(obj) || kobjc_starts_cell(obj))
		return;
	kobjc_revoke_bias(obj);
	__atomic_store_n(kobjc_owner_of(obj), KOBJC_HAS_GUESTS,
			 __ATOMIC_RELEASE);
}
