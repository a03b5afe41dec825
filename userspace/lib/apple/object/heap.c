// SPDX-License-Identifier: MIT
/*
 * The slow paths of the object heap: slabs, homes and memory.
 *
 * The heap grows at its end, as brk() does, so it reserves no address space and
 * one comparison tells its objects. If it cannot grow, objects come from malloc().
 *
 * A slab is current, full, partial or empty. A full one is in no list, and becomes
 * partial once an eighth of it is free, so that the lock is seldom taken. Any
 * thread that frees its last object retires it, even if its home is idle. If two
 * free its last two at once, both may miss that, and it waits for its home.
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

/* The triggers of slabs that are not full. */
#define CURRENT (-1)
#define PARTIAL 0

struct kobjc_heap kobjc_heap;
__thread struct kobjc_home *kobjc_home;

/* A later destructor of the thread might take a home that it never gave back. */
static __thread bool has_left_home;
static bool can_bias;

/* All under kobjc_tree_lock. A home is never removed. */
static struct kobjc_home *homes;
static LIST_HEAD(, kobjc_slab) warm_slabs, cold_slabs;
static size_t warm_count;
/* The offset from which no slab has been used. */
static size_t frontier;
/* Another mapping is in the way. A lack of memory, though, may pass. */
static bool is_stuck;

/* The other threads are gone, and will never clear their hazards. */
static void resume_child(void)
{
	for (struct kobjc_home *home = homes; home; home = home->next)
		if (home->hazard && home != kobjc_home)
			home->hazard = NULL;
}

/*
 * Valgrind and the sanitizers must see each object. They can be told from other
 * allocators by reporting the very size that was asked for.
 */
static bool has_memory_checker(void)
{
	void *byte = kobjc_must(malloc(1));
	size_t size = malloc_usable_size(byte);

	free(byte);
	return size == 1;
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

	if (kobjc_options[KOBJC_USE_MALLOC] || has_memory_checker())
		return;
	if (pthread_atfork(NULL, NULL, resume_child))
		kobjc_fatal("out of memory for a fork handler");
	can_bias = kobjc_barrier_start();
	kobjc_heap.rseq_offset = __rseq_offset;
	__atomic_store_n(&kobjc_heap.base,
			 (stack / 4 + slide) & -KOBJC_CHUNK_SIZE,
			 __ATOMIC_RELEASE);
}

static bool grow(void)
{
	void *end = (void *)(kobjc_heap.base + kobjc_heap.size);

	if (is_stuck || kobjc_heap.size == MAX_SIZE)
		return false;
	if (mmap(end, GROWTH, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
		 0) != end) {
		is_stuck = errno != ENOMEM && errno != EAGAIN;
		return false;
	}
	__atomic_store_n(&kobjc_heap.size, kobjc_heap.size + GROWTH,
			 __ATOMIC_RELAXED);
	return true;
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
	struct kobjc_slab *slab = LIST_FIRST(&warm_slabs) ?:
					  LIST_FIRST(&cold_slabs);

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

	slab->home = NULL;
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

static struct kobjc_slab **current_slab(size_t cell_size)
{
	return &kobjc_home->current[cell_size / KOBJC_CELL_STEP];
}

/* Unless the slab is current, this only falls. */
static int32_t live_objects(const struct kobjc_slab *slab)
{
	union kobjc_returned returned = {
		.word = __atomic_load_n(&slab->returned.word, __ATOMIC_SEQ_CST)
	};

	return __atomic_load_n(&slab->used, __ATOMIC_ACQUIRE) - returned.count;
}

/* Either its next live_objects() sees a returned cell, or that cell's thread sees this. */
static void set_trigger(struct kobjc_slab *slab, int32_t trigger)
{
	__atomic_store_n(&slab->trigger, trigger, __ATOMIC_SEQ_CST);
}

static void refile(struct kobjc_slab *slab)
{
	int32_t live = live_objects(slab);

	if (!slab->home || slab->trigger == CURRENT || live > slab->trigger)
		return;
	if (!live) {
		if (slab->trigger == PARTIAL)
			LIST_REMOVE(slab, link);
		retire(slab);
		return;
	}
	LIST_INSERT_HEAD(
		&slab->home->partial[slab->cell_size / KOBJC_CELL_STEP], slab,
		link);
	set_trigger(slab, PARTIAL);
}

void kobjc_heap_refile(struct kobjc_slab *slab)
{
	KOBJC_HOLD(kobjc_tree_lock);

	refile(slab);
}

static struct kobjc_free_cell *first_returned(const struct kobjc_slab *slab,
					      union kobjc_returned returned)
{
	return returned.count ? (void *)(memory_of(slab) + returned.first) :
				NULL;
}

void kobjc_heap_return(struct kobjc_slab *slab, struct kobjc_free_cell *cell)
{
	union kobjc_returned old = {
		.word = __atomic_load_n(&slab->returned.word, __ATOMIC_RELAXED)
	};
	union kobjc_returned new = { .first = (uintptr_t)cell %
					      KOBJC_SLAB_SIZE };

	do {
		cell->next = first_returned(slab, old);
		new.count = old.count + 1;
	} while (!__atomic_compare_exchange_n(&slab->returned.word, &old.word,
					      new.word, true, __ATOMIC_SEQ_CST,
					      __ATOMIC_RELAXED));
	if (live_objects(slab) <=
	    __atomic_load_n(&slab->trigger, __ATOMIC_SEQ_CST))
		kobjc_heap_refile(slab);
}

/* For a current slab that has no free cell. */
static bool collect_returned(struct kobjc_slab *slab)
{
	union kobjc_returned returned;

	if (!__atomic_load_n(&slab->returned.word, __ATOMIC_RELAXED))
		return false;
	returned.word =
		__atomic_exchange_n(&slab->returned.word, 0, __ATOMIC_ACQUIRE);
	slab->free = first_returned(slab, returned);
	slab->used -= returned.count;
	return true;
}

static void leave_home(void)
{
	struct kobjc_home *home = kobjc_home;

	KOBJC_HOLD(kobjc_tree_lock);
	kobjc_home = NULL;
	has_left_home = true;
	if (home)
		home->is_vacant = true;
}

static struct kobjc_home *find_home(void)
{
	struct kobjc_home *home;

	KOBJC_HOLD(kobjc_tree_lock);
	for (home = homes; home && !home->is_vacant; home = home->next)
		continue;
	if (!home) {
		home = kobjc_must(calloc(1, sizeof(*home)));
		home->next = homes;
		homes = home;
	}
	home->is_vacant = false;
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

static struct kobjc_slab *next_slab(size_t cell_size)
{
	struct kobjc_slab *slab =
		LIST_FIRST(&kobjc_home->partial[cell_size / KOBJC_CELL_STEP]);

	if (slab) {
		LIST_REMOVE(slab, link);
		set_trigger(slab, CURRENT);
		return slab;
	}
	slab = take_empty_slab();
	if (!slab)
		return NULL;
	*slab = (struct kobjc_slab){ .home = kobjc_home,
				     .trigger = CURRENT,
				     .cell_size = cell_size,
				     .carved = KOBJC_FIRST_CELL };
	__atomic_store_n(kobjc_owner_of(memory_of(slab)),
			 can_bias ? kobjc_home : KOBJC_SHARED,
			 __ATOMIC_RELAXED);
	return slab;
}

/* The current slab, if there is one, has had all its cells taken. */
static struct kobjc_slab *change_slab(size_t cell_size)
{
	struct kobjc_slab *full = *current_slab(cell_size);

	KOBJC_HOLD(kobjc_tree_lock);
	if (full) {
		set_trigger(full, full->used - full->used / 8);
		refile(full);
	}
	return *current_slab(cell_size) = next_slab(cell_size);
}

void kobjc_heap_refill(size_t cell_size)
{
	int saved_errno = errno;
	struct kobjc_slab *slab;

	if (has_left_home ||
	    !__atomic_load_n(&kobjc_heap.base, __ATOMIC_ACQUIRE))
		return;
	if (!kobjc_home) {
		kobjc_at_thread_exit(KOBJC_LEAVE_HOME, leave_home);
		kobjc_home = find_home();
	}
	slab = *current_slab(cell_size) ?: change_slab(cell_size);
	while (slab && !slab->free && !collect_returned(slab) && !carve(slab))
		slab = change_slab(cell_size);
	errno = saved_errno;
}
