// SPDX-License-Identifier: MIT
/* struct kobjc_reclaim. The steps that follow use the file descriptor it gives. */
#include <sys/mman.h>

#include "fuzz.h"

#define UNANSWERED INT32_MIN

static void spoil_request(struct kobjc_reclaim *request)
{
	switch (choose(4)) {
	case 0:
		request->header.size ^= 1U << choose(32);
		break;
	case 1:
		request->header.flags = 1U << choose(32);
		break;
	case 2:
		request->header.cookie ^= 1ULL << choose(64);
		break;
	default:
		request->reserved = 1U << choose(32);
	}
}

static int lowest_free_descriptor(void)
{
	int fd = MUST(dup(runtime.blank));

	close(fd);
	return fd;
}

void reclaim_descriptor(struct call *call)
{
	struct kobjc_reclaim *request = (void *)(ARENA + runtime.arena_size);
	size_t length = 1 + choose(runtime.arena_size);
	bool is_sound = !one_in(3);
	int lowest;

	end_wait();
	lowest = lowest_free_descriptor();
	if (runtime.arena_size > KOBJC_ARENA_PIECE)
		MUST(madvise((void *)ARENA, KOBJC_ARENA_PIECE << choose(4),
			     MADV_RANDOM));
	MUST(mmap(request, PAGE, PROT_READ | PROT_WRITE,
		  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
	request->header.size = sizeof(*request);
	request->header.cookie = runtime.own.cookie;
	request->fd = UNANSWERED;
	if (!is_sound)
		spoil_request(request);

	MUST(madvise((void *)ARENA, length, MADV_WILLNEED));
	check(request->fd == (is_sound ? lowest : UNANSWERED),
	      "a %s request to reclaim gave %d", is_sound ? "sound" : "bad",
	      request->fd);
	if (request->fd >= 0) {
		MUST(dup2(request->fd, runtime.own.fd));
		close(request->fd);
	}
	check(lowest_free_descriptor() == lowest,
	      "a request to reclaim has left a file descriptor open");
	MUST(munmap(request, PAGE));
}
