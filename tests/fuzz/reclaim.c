// SPDX-License-Identifier: MIT
/* struct kobjc_reclaim. The steps that follow use the file descriptor it gives. */
#include <sys/mman.h>

#include "fuzz.h"

#define UNANSWERED INT32_MIN

struct kobjc_reclaim mailbox;

static int lowest_free_descriptor(void)
{
	int fd = MUST(dup(runtime.blank));

	close(fd);
	return fd;
}

void reclaim_descriptor(struct call *call)
{
	size_t length = 1 + choose(runtime.arena_size);
	bool is_sound = !one_in(3);
	int lowest;

	end_wait();
	lowest = lowest_free_descriptor();
	mailbox = (struct kobjc_reclaim){ runtime.own.cookie, UNANSWERED, 0 };
	if (!is_sound && one_in(2))
		mailbox.cookie ^= 1ULL << choose(64);
	else if (!is_sound)
		mailbox.reserved = 1U << choose(32);

	MUST(madvise((void *)ARENA, length, MADV_WILLNEED));
	check(mailbox.fd == (is_sound ? lowest : UNANSWERED),
	      "a %s request to reclaim gave %d", is_sound ? "sound" : "bad",
	      mailbox.fd);
	if (mailbox.fd >= 0) {
		MUST(dup2(mailbox.fd, runtime.own.fd));
		close(mailbox.fd);
	}
	check(lowest_free_descriptor() == lowest,
	      "a request to reclaim has left a file descriptor open");
}
