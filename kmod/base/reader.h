/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Readers: lookups that search and fill without the runtime's lock.
 *
 * A reader holds rcu_read_lock(), and notes the runtime's sequence count before
 * it searches. It believes what it has found only if the count has stood still,
 * and it checks that again under a fill lock before it stores to a table.
 *
 * Before the lock's holder changes anything that a reader can reach, it blocks
 * readers: it makes the count odd, and takes each fill lock once. From then
 * until it unlocks, it is alone with the tables, and what it frees is kept for
 * a grace period. So a reader that a change overtakes may find nonsense, but
 * only in memory that is still there, and it asks again under the lock.
 *
 * A request does not touch the process's memory once it has blocked readers,
 * so one that is stalled in a page fault holds up no reader.
 */
#ifndef KOBJC_READER_H
#define KOBJC_READER_H

#include <linux/hash.h>

#include "runtime.h"

/**
 * struct kobjc_reader - One lookup under RCU.
 * @sequence: The runtime's when it began.
 * @steps_left: It cannot sleep, so it gives up on a long search.
 *
 * A NULL reader means that the caller holds rt->lock.
 */
struct kobjc_reader {
	unsigned int sequence;
	int steps_left;
};

/* Returns false while readers are blocked. */
static inline bool kobjc_reader_start(struct kobjc_runtime *rt,
				      struct kobjc_reader *reader)
{
	reader->sequence = raw_read_seqcount(&rt->sequence);
	reader->steps_left = KOBJC_MAX_READER_STEPS;
	return !(reader->sequence & 1);
}

/* For each turn of a search. If it returns false, the search has to end. */
static inline bool kobjc_reader_step(struct kobjc_reader *reader)
{
	if (reader)
		return --reader->steps_left >= 0;
	kobjc_relax();
	return true;
}

/* Whether all that @reader has found so far is right. */
static inline bool kobjc_reader_is_valid(struct kobjc_runtime *rt,
					 const struct kobjc_reader *reader)
{
	return !reader ||
	       (reader->steps_left >= 0 &&
		!read_seqcount_retry(&rt->sequence, reader->sequence));
}

static inline spinlock_t *kobjc_fill_lock(struct kobjc_runtime *rt,
					  const void *cls)
{
	return &rt->fill_locks[hash_ptr(cls, KOBJC_FILL_LOCK_BITS)];
}

/* For the lock's holder. */
static inline bool kobjc_readers_are_blocked(struct kobjc_runtime *rt)
{
	return raw_read_seqcount(&rt->sequence) & 1;
}

void kobjc_readers_init(struct kobjc_runtime *rt);
void kobjc_block_readers(struct kobjc_runtime *rt);
void kobjc_unblock_readers(struct kobjc_runtime *rt);

#endif /* KOBJC_READER_H */
