// SPDX-License-Identifier: GPL-2.0-only
/* Keeping readers out of a change. */

#include "reader.h"

void kobjc_readers_init(struct kobjc_runtime *rt)
{
	unsigned int i;

	seqcount_init(&rt->sequence);
	for (i = 0; i < KOBJC_FILL_LOCKS; i++)
		spin_lock_init(&rt->fill_locks[i]);
}

/* Lasts until kobjc_unlock(). No reader spins meanwhile, so one may sleep. */
void kobjc_block_readers(struct kobjc_runtime *rt)
{
	unsigned int i;

	lockdep_assert_held(&rt->lock);

	if (kobjc_readers_are_blocked(rt))
		return;
	raw_write_seqcount_begin(&rt->sequence);

	/* A fill is either over by now, or will see the new count. */
	for (i = 0; i < KOBJC_FILL_LOCKS; i++) {
		spin_lock(&rt->fill_locks[i]);
		spin_unlock(&rt->fill_locks[i]);
	}
}

void kobjc_unblock_readers(struct kobjc_runtime *rt)
{
	if (kobjc_readers_are_blocked(rt))
		raw_write_seqcount_end(&rt->sequence);
}
