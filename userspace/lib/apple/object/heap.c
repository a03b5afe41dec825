// SPDX-License-Identifier: MIT
/*
 * The slow paths of the object heap: slabs, homes and memory.
 *
 * The heap grows at its end, as brk() does, so it reserves no address space and
 * one comparison tells its objects. If it cannot grow, objects come from malloc().
 */
#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/rseq.h>

#include "barrier.h"
#include "core/base/dict.h"
#include "core/base/lock.h"
#include "core/base/options.h"
#include "core/base/report.h"
#include "core/sidetable/thread.h"

/* Less than a huge page, which a small program would not fill. */
#define GROWTH (KOBJC_CHUNK_SIZE / 2)
/* extras.c refers to a cell in 32 bits. */
#define MAX_SIZE (KOBJC_CELL_STEP << 32)
#define CARVED_AT_ONCE 4096
/* Empty slabs beyond these give their pages back. */
#define MAX_WARM_SLABS ((32UL << 20) / KOBJC_SLAB_SIZE)

struct kobjc_heap kobjc_heap;
__thread struct kobjc_home *kobjc_home;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool is_in_use, can_bias;

/* All under kobjc_tree_lock. A home is never removed. */
static struct kobjc_home *homes;
static LIST_HEAD(, kobjc_slab) warm_slabs, cold_slabs;
static size_t warm_count;
/* The offset from which no slab has been used. */
static size_t frontier;
static bool is_stuck;

/* A lost thread will never end its peek. */
static void resume_child(void)
{
	for (struct kobjc_home *home = homes; home; home = home->next)
		if (home->is_peeking && home != kobjc_home)
			home->is_peeking = false;
}

/*
 * Linux maps nothing unasked at a quarter of the stack's address, in any of its
 * layouts. The place is as random as the library's own.
 */
void kobjc_heap_prepare(void)
{
	uintptr_t stack = getauxval(AT_RANDOM);
	uintptr_t slide =
		(kobjc_hash_address(&kobjc_heap) >> 16) % (stack / 16);

	kobjc_heap.base = (stack / 4 + slide) & -KOBJC_CHUNK_SIZE;
	kobjc_heap.rseq_offset = __rseq_offset;
	if (pthread_atfork(NULL, NULL, resume_child))
		kobjc_fatal("out of memory for a fork handler");
}

/* Valgrind and the sanitizers must see each object. Only they do not round up. */
static bool has_memory_checker(void)
{
	void *byte = kobjc_must(malloc(1));
	size_t size = malloc_usable_size(byte);

	free(byte);
	return size == 1;
}

static void start(void)
{
	is_in_use = !kobjc_options[KOBJC_USE_MALLOC] && !has_memory_checker();
	can_bias = is_in_use && kobjc_barrier_start();
}

static bool grow(void)
{
	void *end = (void *)(kobjc_heap.base + kobjc_heap.size);

	is_stuck = is_stuck || kobjc_heap.size == MAX_SIZE ||
		   mmap(end, GROWTH, PROT_READ | PROT_WRITE,
			MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
			0) != end;
	if (!is_stuck)
		__atomic_store_n(&kobjc_heap.size, kobjc_heap.size + GROWTH,
				 __ATOMIC_RELAXED);
	return !is_stuck;
}

static struct kobjc_slab *take_unused_slab(void)
{
	if (frontier == kobjc_heap.size && !grow())
		return NULL;
	if (!(frontier % KOBJC_CHUNK_SIZE)) {
		kobjc_chunk_of((void *)(kobjc_heap.base + frontier))->magic =
			KOBJC_CHUNK_MAGIC;
		frontier += KOBJC_SLAB_SIZE;
	}
	frontier += KOBJC_SLAB_SIZE;
	return kobjc_slab_of(
		(void *)(kobjc_heap.base + frontier - KOBJC_SLAB_SIZE));
}

static struct kobjc_slab *take_empty_slab(void)
{
	struct kobjc_slab *slab;

	KOBJC_HOLD(kobjc_tree_lock);
	slab = LIST_FIRST(&warm_slabs) ?: LIST_FIRST(&cold_slabs);
	if (!slab)
		return take_unused_slab();
	LIST_REMOVE(slab, link);
	if (warm_count)
		warm_count--;
	return slab;
}

static char *memory_of(const struct kobjc_slab *slab)
{
	struct kobjc_chunk *chunk = kobjc_chunk_of(slab);

	return (char *)chunk + (slab - chunk->slabs) * KOBJC_SLAB_SIZE;
}

static void retire(struct kobjc_slab *slab)
{
	int saved_errno = errno;

	KOBJC_HOLD(kobjc_tree_lock);
	slab->carved = 0;
	if (warm_count < MAX_WARM_SLABS) {
		warm_count++;
		LIST_INSERT_HEAD(&warm_slabs, slab, link);
		return;
	}
	madvise(memory_of(slab), KOBJC_SLAB_SIZE, MADV_DONTNEED);
	LIST_INSERT_HEAD(&cold_slabs, slab, link);
	errno = saved_errno;
}

/* A slab that is neither current nor partial has no free cell, and is in no list. */
void kobjc_heap_refile(struct kobjc_slab *slab)
{
	size_t index = slab->cell_size / KOBJC_CELL_STEP;

	if (slab == slab->home->current[index])
		return;
	if (slab->used) {
		LIST_INSERT_HEAD(&slab->home->partial[index], slab, link);
	} else {
		LIST_REMOVE(slab, link);
		retire(slab);
	}
}

static void collect_returned(struct kobjc_home *home)
{
	struct kobjc_free_cell *cell, *next;

	if (!__atomic_load_n(&home->returned, __ATOMIC_RELAXED))
		return;
	cell = __atomic_exchange_n(&home->returned, NULL, __ATOMIC_ACQUIRE);
	for (; cell; cell = next) {
		next = cell->next;
		kobjc_slab_put(kobjc_slab_of(cell), cell);
	}
}

static bool occupy(struct kobjc_home *home)
{
	return __atomic_load_n(&home->is_vacant, __ATOMIC_SEQ_CST) &&
	       __atomic_exchange_n(&home->is_vacant, false, __ATOMIC_SEQ_CST);
}

/* Either this sees a cell that is returned meanwhile, or its thread sees the vacancy. */
static void vacate(struct kobjc_home *home)
{
	do {
		collect_returned(home);
		__atomic_store_n(&home->is_vacant, true, __ATOMIC_SEQ_CST);
	} while (__atomic_load_n(&home->returned, __ATOMIC_SEQ_CST) &&
		 occupy(home));
}

void kobjc_heap_return(struct kobjc_home *home, struct kobjc_free_cell *cell)
{
	struct kobjc_free_cell *first =
		__atomic_load_n(&home->returned, __ATOMIC_RELAXED);

	do {
		cell->next = first;
	} while (!__atomic_compare_exchange_n(&home->returned, &first, cell,
					      true, __ATOMIC_SEQ_CST,
					      __ATOMIC_RELAXED));
	if (occupy(home))
		vacate(home);
}

static void leave_home(void)
{
	struct kobjc_home *home = kobjc_home;

	kobjc_home = NULL;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (home)
		vacate(home);
}

static struct kobjc_home *find_home(void)
{
	struct kobjc_home *home;

	KOBJC_HOLD(kobjc_tree_lock);
	for (home = homes; home; home = home->next)
		if (occupy(home))
			return home;
	home = kobjc_must(aligned_alloc(_Alignof(*home), sizeof(*home)));
	*home = (struct kobjc_home){ .next = homes };
	homes = home;
	return home;
}

/* A page at a time, so that a slab takes only the memory that it needs. */
static bool carve(struct kobjc_slab *slab)
{
	struct kobjc_free_cell **link = &slab->free;
	size_t end = slab->carved + CARVED_AT_ONCE, at = slab->carved;

	for (; at < end && at + slab->cell_size <= KOBJC_SLAB_SIZE;
	     at += slab->cell_size) {
		*link = (void *)(memory_of(slab) + at);
		(*link)->isa = NULL;
		link = &(*link)->next;
	}
	*link = NULL;
	slab->carved = at;
	return slab->free;
}

static struct kobjc_slab *next_slab(struct kobjc_home *home, size_t cell_size)
{
	struct kobjc_slab *slab =
		LIST_FIRST(&home->partial[cell_size / KOBJC_CELL_STEP]);

	if (slab) {
		LIST_REMOVE(slab, link);
		return slab;
	}
	slab = take_empty_slab();
	if (!slab)
		return NULL;
	*slab = (struct kobjc_slab){ .home = home,
				     .cell_size = cell_size,
				     .carved = KOBJC_FIRST_CELL };
	__atomic_store_n(kobjc_owner_of(memory_of(slab)),
			 can_bias ? home : KOBJC_SHARED, __ATOMIC_RELAXED);
	carve(slab);
	return slab;
}

static void refill(struct kobjc_home *home, size_t cell_size)
{
	struct kobjc_slab **current =
		&home->current[cell_size / KOBJC_CELL_STEP];

	collect_returned(home);
	if (*current) {
		if ((*current)->free || carve(*current))
			return;
		(*current)->used--;
	}
	*current = next_slab(home, cell_size);
	if (*current)
		(*current)->used++;
}

void kobjc_heap_refill(size_t cell_size)
{
	int saved_errno = errno;

	if (!kobjc_home) {
		pthread_once(&once, start);
		if (is_in_use) {
			kobjc_at_thread_exit(KOBJC_LEAVE_HOME, leave_home);
			kobjc_home = find_home();
		}
	}
	if (kobjc_home)
		refill(kobjc_home, cell_size);
	errno = saved_errno;
}
