// SPDX-License-Identifier: MIT
/* Memoization of the kernel's answers. */

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "memo.h"

/* Questions that never repeat must not use up memory without end. */
#define MAX_ANSWERS (1 << 20)

struct answer {
	/* A copy that follows this structure, or a name in the arena. */
	const void *key;
	size_t key_size;
	void *value;
};

struct memo {
	void *tree;
	size_t count;
	uint64_t generation;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct memo memos[KOBJC_MEMO_COUNT];

void kobjc_memo_lock(void)
{
	pthread_mutex_lock(&lock);
}

void kobjc_memo_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

static int compare(const void *a, const void *b)
{
	const struct answer *first = a, *second = b;

	if (first->key_size != second->key_size)
		return first->key_size < second->key_size ? -1 : 1;
	return memcmp(first->key, second->key, first->key_size);
}

static uint64_t generation_of(enum kobjc_memo memo)
{
	if (memo == KOBJC_MEMO_SELECTOR)
		return 0;
	return __atomic_load_n(memo == KOBJC_MEMO_CLASS ?
				       &kobjc_arena->names_generation :
				       &kobjc_arena->generation,
			       __ATOMIC_ACQUIRE);
}

static void forget(struct memo *memo)
{
	tdestroy(memo->tree, free);
	memo->tree = NULL;
	memo->count = 0;
}

bool kobjc_memo_get(struct kobjc_memo_query *query, void **answer)
{
	struct answer wanted = { query->key, query->key_size, NULL };
	struct memo *memo = &memos[query->memo];
	struct answer **found;

	kobjc_memo_lock();
	query->generation = generation_of(query->memo);
	if (memo->generation != query->generation) {
		forget(memo);
		memo->generation = query->generation;
	}

	found = (struct answer **)tfind(&wanted, &memo->tree, compare);
	if (found)
		*answer = (*found)->value;
	kobjc_memo_unlock();
	return found;
}

/* Without memory for it, the answer is only asked for again. */
void kobjc_memo_put(const struct kobjc_memo_query *query, void *answer)
{
	/* A selector is its name, and stays for good, so that needs no copy. */
	bool is_name = query->memo == KOBJC_MEMO_SELECTOR;
	size_t copy_size = is_name ? 0 : query->key_size;
	struct answer *new = malloc(sizeof(*new) + copy_size);
	struct memo *memo = &memos[query->memo];
	struct answer **held = NULL;

	if (!new)
		return;
	new->key = is_name ? answer : memcpy(new + 1, query->key, copy_size);
	new->key_size = query->key_size;
	new->value = answer;

	kobjc_memo_lock();
	if (memo->count == MAX_ANSWERS)
		forget(memo);
	if (memo->generation == query->generation)
		held = (struct answer **)tsearch(new, &memo->tree, compare);
	if (held && *held == new)
		memo->count++;
	else
		free(new);
	kobjc_memo_unlock();
}
