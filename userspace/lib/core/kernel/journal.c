// SPDX-License-Identifier: MIT
/* Reading the arena's journal. kmod/class/journal.c is the other side. */

#include "journal.h"

static bool covers(const __u64 *changed, uintptr_t asked)
{
	uint64_t value = __atomic_load_n(changed, __ATOMIC_RELAXED);

	return value == KOBJC_CHANGED_ALL || value == asked;
}

bool kobjc_is_unchanged(uint64_t then, uint64_t now, uintptr_t cls,
			uintptr_t subject)
{
	if (then >= now)
		return true;
	if (subject == KOBJC_CHANGED_ALL || now - then >= KOBJC_JOURNAL_SIZE)
		return false;

	for (uint64_t each = then; each < now; each++) {
		const struct kobjc_change *change =
			&kobjc_arena->journal[each % KOBJC_JOURNAL_SIZE];

		if (covers(&change->subject, subject) &&
		    covers(&change->cls, cls))
			return false;
	}

	/* The kernel may have come round and overwritten what was read. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return kobjc_generation() - then < KOBJC_JOURNAL_SIZE;
}
