/* SPDX-License-Identifier: GPL-2.0-only */
/* Insertion into an rhashtable by a caller that may sleep. */
#ifndef KOBJC_HASH_H
#define KOBJC_HASH_H

#include <linux/rhashtable.h>

/*
 * A burst of insertions outruns the worker that grows a table. An insertion
 * then has to grow it with GFP_ATOMIC, which fails although memory could be
 * reclaimed, or gives up because a resize is under way. The worker can
 * sleep for its memory, but may not be queued yet. Returns zero or -ENOMEM.
 */
static __always_inline int
kobjc_hash_insert(struct rhashtable *table, struct rhash_head *node,
		  const struct rhashtable_params params)
{
	if (!rhashtable_insert_fast(table, node, params))
		return 0;

	schedule_work(&table->run_work);
	flush_work(&table->run_work);
	return rhashtable_insert_fast(table, node, params) ? -ENOMEM : 0;
}

#endif /* KOBJC_HASH_H */
