// SPDX-License-Identifier: MIT
/*
 * glibc puts a header before each block, and lays these "chunks" end to end: in the
 * [heap], in an aligned heap for each further arena, or for a large block in a
 * mapping of its own. None of that needs a symbol, which a stripped libc lacks.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "blocks.h"
#include "target/memory.h"
#include "target/process.h"

#define CHUNK_ALIGNMENT 16
#define HEADER_SIZE 16
#define MIN_CHUNK_SIZE 32
/* In the low bits of a chunk's size. */
#define PREVIOUS_IN_USE 0x1
#define IS_MAPPED 0x2
#define FLAG_BITS 0x7UL

#define ARENA_HEAP_ALIGNMENT 0x4000000UL
/* A heap's header and its arena's state, whose sizes vary with glibc, fit in this. */
#define MAX_HEAP_PREFIX 4096

#define WINDOW_SIZE 0x40000
#define PAGEMAP_BATCH 4096
/* In an entry of /proc/PID/pagemap: the page is present, or swapped out. */
#define PAGE_EXISTS (3ULL << 62)

struct chunk {
	/* Part of the previous block while that is in use. */
	uint64_t previous_size;
	uint64_t size;
	uint64_t words[BLOCK_WORDS];
};

/* The start of a heap of an arena other than the main one. */
struct heap_header {
	uint64_t arena;
	uint64_t previous_heap;
	uint64_t size;
	uint64_t writable_size;
};

struct walk {
	pid_t pid;
	int pagemap;
	block_fn *found;
	void *context;
	/* A copy of part of a heap, to save a system call for each chunk. */
	uint64_t window_start;
	size_t window_size;
	char window[WINDOW_SIZE];
};

/* What would lie beyond @end is zero. */
static struct chunk read_chunk(struct walk *walk, uint64_t at, uint64_t end)
{
	struct chunk chunk = {};
	size_t size = end - at < sizeof(chunk) ? end - at : sizeof(chunk);

	if (at < walk->window_start ||
	    at + size > walk->window_start + walk->window_size) {
		walk->window_start = at;
		walk->window_size = end - at < WINDOW_SIZE ? end - at :
							     WINDOW_SIZE;
		read_memory(walk->pid, walk->window, remote(at),
			    walk->window_size);
	}
	memcpy(&chunk, walk->window + (at - walk->window_start), size);
	return chunk;
}

/*
 * Returns whether chunks lead from @at exactly to @end. The last is the unused top
 * of the heap, or in a heap that has been outgrown a header of size zero.
 */
static bool walk_chunks(struct walk *walk, uint64_t at, uint64_t end,
			bool report)
{
	struct chunk chunk = read_chunk(walk, at, end), next;

	for (;; chunk = next) {
		uint64_t size = chunk.size & ~FLAG_BITS;

		if (size == end - at || (!size && end - at == HEADER_SIZE))
			return true;
		if (!size || size % CHUNK_ALIGNMENT || size > end - at)
			return false;
		at += size;
		next = read_chunk(walk, at, end);
		if (report && size >= MIN_CHUNK_SIZE &&
		    next.size & PREVIOUS_IN_USE)
			walk->found(walk->context, chunk.words,
				    size - sizeof(chunk.size));
	}
}

/* The size of the arena's heap that starts at @at, or zero if none does. */
static uint64_t arena_heap_size(struct walk *walk, uint64_t at, uint64_t end)
{
	struct heap_header heap;

	if (at % ARENA_HEAP_ALIGNMENT || !READ(walk->pid, heap, remote(at)))
		return 0;
	/* An arena lies just after the header of its first heap. */
	if (!heap.arena ||
	    heap.arena % ARENA_HEAP_ALIGNMENT > MAX_HEAP_PREFIX ||
	    heap.size % getpagesize() || heap.size > heap.writable_size ||
	    heap.writable_size > end - at)
		return 0;
	return heap.size;
}

static bool walk_arena_heap(struct walk *walk, uint64_t start, uint64_t size)
{
	for (uint64_t at = start + sizeof(struct heap_header);
	     at < start + MAX_HEAP_PREFIX; at += CHUNK_ALIGNMENT)
		if (read_chunk(walk, at, start + size).size & PREVIOUS_IN_USE &&
		    walk_chunks(walk, at, start + size, false))
			return walk_chunks(walk, at, start + size, true);
	return false;
}

/* Reports the block with a mapping of its own at @at. Returns its size, or zero. */
static uint64_t take_mapped_chunk(struct walk *walk, uint64_t at, uint64_t end)
{
	struct chunk chunk;
	uint64_t size;

	READ(walk->pid, chunk, remote(at));
	size = chunk.size & ~FLAG_BITS;
	if (chunk.previous_size || (chunk.size & FLAG_BITS) != IS_MAPPED ||
	    !size || size % getpagesize() || size > end - at)
		return 0;
	walk->found(walk->context, chunk.words, size - HEADER_SIZE);
	return size;
}

/* The first page from @at on that has been touched, or @end. Reading more would fill them. */
static uint64_t next_used_page(struct walk *walk, uint64_t at, uint64_t end)
{
	uint64_t entries[PAGEMAP_BATCH], page = getpagesize();

	for (size_t batch = 1; at < end; batch = PAGEMAP_BATCH) {
		ssize_t got = pread(walk->pagemap, entries,
				    batch * sizeof(*entries),
				    (off_t)(at / page * sizeof(*entries)));

		if (got <= 0)
			return at;
		for (size_t i = 0; i < got / sizeof(*entries) && at < end;
		     i++, at += page)
			if (entries[i] & PAGE_EXISTS)
				return at;
	}
	return end;
}

/* The kernel merges neighbouring mappings, so any page may start something new. */
static bool walk_anonymous(struct walk *walk, uint64_t at, uint64_t end)
{
	while ((at = next_used_page(walk, at, end)) < end) {
		uint64_t size = arena_heap_size(walk, at, end);

		if (size && !walk_arena_heap(walk, at, size))
			return false;
		at += size				       ?:
			      take_mapped_chunk(walk, at, end) ?:
			      (uint64_t)getpagesize();
	}
	return true;
}

/* Without address randomization, [heap] takes in the end of the program's data too. */
static uint64_t first_break(pid_t pid)
{
	/* As proc(5) numbers the fields. */
	enum { NAME = 2, START_BRK = 47 };
	char *stat = read_proc_file(pid, "stat"), *at = strrchr(stat, ')');
	uint64_t address;

	for (int field = NAME; at && field < START_BRK; field++)
		at = strchr(at + 1, ' ');
	address = at ? strtoull(at, NULL, 10) : 0;
	free(stat);
	return address;
}

static bool walk_main_heap(struct walk *walk, const struct maps *maps)
{
	uint64_t start = first_break(walk->pid), end = 0;

	/* A fork can split it. */
	for (size_t i = 0; i < maps->count; i++)
		if (!strcmp(maps->mappings[i].name, "[heap]"))
			end = maps->mappings[i].end;
	return start < end && walk_chunks(walk, start, end, true);
}

bool list_blocks(pid_t pid, const struct maps *maps, block_fn *found,
		 void *context)
{
	char *path = format_string("/proc/%d/pagemap", pid);
	struct walk *walk = allocate(sizeof(*walk));
	bool is_sound;

	walk->pid = pid;
	walk->pagemap = open(path, O_RDONLY | O_CLOEXEC);
	walk->found = found;
	walk->context = context;

	is_sound = walk_main_heap(walk, maps);
	for (size_t i = 0; is_sound && i < maps->count; i++) {
		const struct mapping *mapping = &maps->mappings[i];

		if (!strncmp(mapping->access, "rw", 2) && !mapping->inode &&
		    strcmp(mapping->name, "[heap]") != 0)
			is_sound = walk_anonymous(walk, mapping->start,
						  mapping->end);
	}
	close(walk->pagemap);
	free(walk);
	free(path);
	return is_sound;
}
