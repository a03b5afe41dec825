/* SPDX-License-Identifier: MIT */
/*
 * Memoization, so that a repeated question stays out of the kernel. An
 * answer holds until the arena shows a change that may concern it. Nothing here
 * waits or calls malloc(), so all of it is safe in a signal handler.
 */
#ifndef KOBJC_CORE_KERNEL_MEMO_H
#define KOBJC_CORE_KERNEL_MEMO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <linux/kobjc.h>

enum kobjc_memo {
	/* Selectors are never forgotten. */
	KOBJC_MEMO_SELECTOR,
	/* Forgotten when a class name comes or goes. */
	KOBJC_MEMO_CLASS,
	/* Each answer in these is checked against the journal of changes. */
	KOBJC_MEMO_IMP,
	KOBJC_MEMO_UNCACHED,
	KOBJC_MEMO_METHOD,
	KOBJC_MEMO_METHOD_IMP,
	KOBJC_MEMO_CONFORMS,
	KOBJC_MEMO_ONLY_LIST,
	KOBJC_MEMO_PROPERTY,
	KOBJC_MEMO_COUNT
};

struct kobjc_memo_query {
	enum kobjc_memo memo;
	/* Compared as bytes, so a structure must have no padding. */
	const void *key;
	size_t key_size;
	/* Set by kobjc_memo_get() for kobjc_memo_put(). */
	uint64_t generation;
};

/* For an answer that depends on one subject of one class, as the journal has it. */
bool kobjc_memo_get_about(struct kobjc_memo_query *query, uintptr_t cls,
			  uintptr_t subject, void **answer);

/* For one that any change may concern. */
static inline bool kobjc_memo_get(struct kobjc_memo_query *query, void **answer)
{
	return kobjc_memo_get_about(query, KOBJC_CHANGED_ALL, KOBJC_CHANGED_ALL,
				    answer);
}

/* Follows a kobjc_memo_get() that returned false. It may keep nothing. */
void kobjc_memo_put(const struct kobjc_memo_query *query, void *answer);

/* For the child of a fork, which has lost the threads that were writing. */
void kobjc_memo_resume_child(void);

#endif /* KOBJC_CORE_KERNEL_MEMO_H */
