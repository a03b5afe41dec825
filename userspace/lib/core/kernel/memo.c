// SPDX-License-Identifier: MIT
/*
 * Memoization of the kernel's answers.
 *
 * A memo is a hash table whose slots lead into a log of answers. A reader takes
 * no lock. A table may be emptied or outgrown under it, so
 * it keeps within the table's bounds whatever it reads, tables are never
 * unmapped, and it believes a hit only if the memo's version has stood still.
 *
 * Each answer has the generation at which it was last known to hold. A reader
 * that finds it older, and the journal harmless, puts it again.
 *
 * A writer never waits: if it finds another at work, its answer is only asked
 * for again. A memo is whole after each of a writer's stores, so neither a
 * signal handler nor the child of a fork can find it half changed.
 */

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "core/base/sanitizer.h"
#include "device.h"
#include "gate.h"
#include "journal.h"
#include "memo.h"

/* Each order doubles a table. The last bounds questions that never repeat. */
#define ORDERS 15
#define FIRST_SLOTS 128
/* Of the log. Slots are at most half full, so an answer may average twice it. */
#define WORDS_PER_SLOT 3
#define HASH_MULTIPLIER 0x9e3779b97f4a7c15

#define READ(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define WRITE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)

/* The words of an answer in the log. */
enum { ANSWER_TAG, ANSWER_GENERATION, ANSWER_VALUE, ANSWER_KEY };

struct table {
	/* One more than the answer's index in the log, or zero if unused. */
	uint32_t *slots;
	uint64_t *log;
	uint32_t slot_count;
	/* For the writer alone. */
	uint32_t answer_count;
	uint32_t log_used;
};

struct memo {
	/* Grows before anything that a reader could have reached is reused. */
	uint64_t version;
	/* One of @tables, or NULL while there are no answers. */
	struct table *table;
	pthread_t writer;
	struct table tables[ORDERS];
};

static struct memo memos[KOBJC_MEMO_COUNT];

static uint64_t generation_of(enum kobjc_memo memo)
{
	if (memo == KOBJC_MEMO_SELECTOR)
		return 0;
	if (memo == KOBJC_MEMO_CLASS)
		return __atomic_load_n(&kobjc_arena->names_generation,
				       __ATOMIC_ACQUIRE);
	return kobjc_generation();
}

static size_t words_in(size_t key_size)
{
	return (key_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

/* The last word is filled up with zeros. */
static inline uint64_t key_word(const struct kobjc_memo_query *query,
				size_t index)
{
	const unsigned char *bytes =
		(const unsigned char *)query->key + index * sizeof(uint64_t);
	size_t left = query->key_size - index * sizeof(uint64_t);
	uint64_t word = 0;

	if (left >= sizeof(word))
		memcpy(&word, bytes, sizeof(word));
	else
		while (left--)
			word = word << 8 | bytes[left];
	return word;
}

/* A key's hash in the high half, and its size in the low half. */
static uint64_t tag_of(const struct kobjc_memo_query *query)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < words_in(query->key_size); i++)
		hash = ((hash ^ hash >> 32) + key_word(query, i)) *
		       HASH_MULTIPLIER;
	hash = (hash ^ hash >> 32) * HASH_MULTIPLIER;
	return hash >> 32 << 32 | (uint32_t)query->key_size;
}

static size_t log_size(const struct table *table)
{
	return (size_t)table->slot_count * WORDS_PER_SLOT;
}

static uint32_t *slot_at(const struct table *table, uint64_t tag, uint32_t step)
{
	return &table->slots[((tag >> 32) + step) & (table->slot_count - 1)];
}

static bool has_key(const uint64_t *answer,
		    const struct kobjc_memo_query *query)
{
	for (size_t i = 0; i < words_in(query->key_size); i++)
		if (READ(answer[ANSWER_KEY + i]) != key_word(query, i))
			return false;
	return true;
}

/* Returns what the slot of the answer holds, or zero if there is none. */
static uint32_t find(const struct table *table,
		     const struct kobjc_memo_query *query, uint64_t tag)
{
	size_t length = ANSWER_KEY + words_in(query->key_size);

	for (uint32_t step = 0; step < table->slot_count; step++) {
		uint32_t slot = __atomic_load_n(slot_at(table, tag, step),
						__ATOMIC_ACQUIRE);
		const uint64_t *answer;

		if (!slot)
			break;
		answer = &table->log[slot - 1];
		if (slot - 1 + length <= log_size(table) &&
		    READ(answer[ANSWER_TAG]) == tag && has_key(answer, query))
			return slot;
	}
	return 0;
}

bool kobjc_memo_get_about(struct kobjc_memo_query *query, uintptr_t cls,
			  uintptr_t subject, void **answer)
{
	const struct memo *memo = &memos[query->memo];
	uint64_t version = __atomic_load_n(&memo->version, __ATOMIC_ACQUIRE);
	struct table *table = __atomic_load_n(&memo->table, __ATOMIC_ACQUIRE);
	uint64_t generation;
	uint32_t found;

	query->generation = generation_of(query->memo);
	found = table ? find(table, query, tag_of(query)) : 0;
	if (!found)
		return false;

	/* Pairs with the release in renew(): the value is at least as new. */
	generation = __atomic_load_n(&table->log[found - 1 + ANSWER_GENERATION],
				     __ATOMIC_ACQUIRE);
	*answer = (void *)(uintptr_t)READ(table->log[found - 1 + ANSWER_VALUE]);
	/* Pairs with the fence in replace_table(). */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	kobjc_happens_after(KOBJC_CHANGES);
	if (READ(memo->version) != version)
		return false;
	if (generation == query->generation)
		return true;

	if (!kobjc_is_unchanged(generation, query->generation, cls, subject))
		return false;
	kobjc_memo_put(query, *answer);
	return true;
}

static size_t mapping_size(size_t slot_count)
{
	return slot_count *
	       (sizeof(uint32_t) + WORDS_PER_SLOT * sizeof(uint64_t));
}

/* Returns NULL if there is no memory for it. */
static struct table *empty_table(struct memo *memo, size_t order)
{
	struct table *table = &memo->tables[order];
	uint32_t slot_count = FIRST_SLOTS << order;

	if (table->log) {
		for (uint32_t i = 0; i < slot_count; i++)
			WRITE(table->slots[i], 0);
	} else {
		/* Not malloc(), which a signal handler may have interrupted. */
		void *memory = mmap(NULL, mapping_size(slot_count),
				    PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (memory == MAP_FAILED)
			return NULL;
		table->slots = memory;
		table->slot_count = slot_count;
		__atomic_store_n(&table->log,
				 (uint64_t *)(table->slots + slot_count),
				 __ATOMIC_RELEASE);
	}
	table->answer_count = 0;
	table->log_used = 0;
	return table;
}

/* The first table keeps its page, since a memo that is emptied starts there. */
static void replace_table(struct memo *memo, struct table *table)
{
	struct table *old = memo->table;

	__atomic_store_n(&memo->table, table, __ATOMIC_RELEASE);
	__atomic_store_n(&memo->version, memo->version + 1, __ATOMIC_RELEASE);
	__atomic_thread_fence(__ATOMIC_RELEASE);
	if (old && old != memo->tables)
		madvise(old->slots, mapping_size(old->slot_count),
			MADV_DONTNEED);
}

/* Lets readers find the answer of @length words that was written at the end. */
static void publish(struct table *table, size_t length)
{
	uint32_t index = table->log_used, step = 0;
	uint64_t tag = table->log[index + ANSWER_TAG];

	table->log_used += length;
	table->answer_count++;
	while (*slot_at(table, tag, step))
		step++;
	__atomic_store_n(slot_at(table, tag, step), index + 1,
			 __ATOMIC_RELEASE);
}

static size_t length_of(const uint64_t *answer)
{
	return ANSWER_KEY + words_in((uint32_t)answer[ANSWER_TAG]);
}

/* Whether the journal still reaches back to it at @generation. */
static bool may_hold(const uint64_t *answer, uint64_t generation)
{
	return answer[ANSWER_GENERATION] + KOBJC_JOURNAL_SIZE > generation;
}

static void copy_answers(struct table *to, const struct table *from,
			 uint64_t generation)
{
	for (size_t at = 0; at < from->log_used;
	     at += length_of(&from->log[at])) {
		const uint64_t *answer = &from->log[at];

		if (!may_hold(answer, generation))
			continue;
		for (size_t i = 0; i < length_of(answer); i++)
			WRITE(to->log[to->log_used + i], answer[i]);
		publish(to, length_of(answer));
	}
}

/* A table that is full of dead answers is followed by a smaller one. */
static size_t next_order(const struct memo *memo, uint64_t generation,
			 size_t length)
{
	const struct table *table = memo->table;
	size_t order = table - memo->tables, count = 0;

	for (size_t at = 0; at < table->log_used;
	     at += length_of(&table->log[at])) {
		const uint64_t *answer = &table->log[at];

		if (may_hold(answer, generation)) {
			count++;
			length += length_of(answer);
		}
	}
	if (order && count < table->slot_count / 8 &&
	    length <= log_size(table) / 4)
		return order - 1;
	return order + 1;
}

static bool has_room(const struct table *table, size_t length)
{
	return table->answer_count < table->slot_count / 2 &&
	       table->log_used + length <= log_size(table);
}

/* Returns the memo's table, or NULL if it cannot take @length more words. */
static struct table *make_room(struct memo *memo, uint64_t generation,
			       size_t length)
{
	while (!memo->table || !has_room(memo->table, length)) {
		struct table *old = memo->table, *table = NULL;
		size_t order = old ? next_order(memo, generation, length) : 0;

		if (order < ORDERS)
			table = empty_table(memo, order);
		if (table && old)
			copy_answers(table, old, generation);
		replace_table(memo, table);
		if (!table)
			break;
	}
	return memo->table;
}

static void renew(uint64_t *answer, uint64_t generation, void *value)
{
	if (answer[ANSWER_GENERATION] >= generation)
		return;
	/* A reader of the old generation may get it, and what it refers to. */
	__atomic_store_n(&answer[ANSWER_VALUE], (uintptr_t)value,
			 __ATOMIC_RELEASE);
	__atomic_store_n(&answer[ANSWER_GENERATION], generation,
			 __ATOMIC_RELEASE);
}

static void record(struct memo *memo, const struct kobjc_memo_query *query,
		   void *value)
{
	size_t length = ANSWER_KEY + words_in(query->key_size);
	uint64_t tag = tag_of(query), *answer;
	struct table *table = memo->table;
	uint32_t found = table ? find(table, query, tag) : 0;

	if (found) {
		renew(&table->log[found - 1], query->generation, value);
		return;
	}
	table = make_room(memo, query->generation, length);
	if (!table)
		return;

	answer = &table->log[table->log_used];
	WRITE(answer[ANSWER_TAG], tag);
	WRITE(answer[ANSWER_GENERATION], query->generation);
	WRITE(answer[ANSWER_VALUE], (uintptr_t)value);
	for (size_t i = 0; i < words_in(query->key_size); i++)
		WRITE(answer[ANSWER_KEY + i], key_word(query, i));
	publish(table, length);
}

void kobjc_memo_put(const struct kobjc_memo_query *query, void *answer)
{
	struct memo *memo = &memos[query->memo];
	int saved_errno = errno;
	pthread_t nobody = 0;

	/* An answer that is newer than a fork's clone must not reach its child. */
	if (!kobjc_gate_is_open() ||
	    !__atomic_compare_exchange_n(&memo->writer, &nobody, pthread_self(),
					 false, __ATOMIC_ACQUIRE,
					 __ATOMIC_RELAXED))
		return;
	record(memo, query, answer);
	__atomic_store_n(&memo->writer, 0, __ATOMIC_RELEASE);
	errno = saved_errno;
}

/* This thread is itself a writer if a signal handler has forked. */
void kobjc_memo_resume_child(void)
{
	for (struct memo *memo = memos; memo < memos + KOBJC_MEMO_COUNT; memo++)
		if (memo->writer && memo->writer != pthread_self())
			memo->writer = 0;
}
