// SPDX-License-Identifier: MIT
/*
 * How much address space the arena gets. It cannot move, so all is reserved at
 * once. That takes no memory, but it counts against RLIMIT_AS, and against the
 * limits that servers such as sogod set on their own virtual size.
 */

#include <stdlib.h>
#include <sys/mman.h>

#include "arena.h"

#define LARGE_MB 512
#define SMALL_MB 32

size_t kobjc_arena_size;

/* Returns zero if the variable is unset or empty, and -1 if it is invalid. */
static long chosen_megabytes(void)
{
	const char *text = secure_getenv(KOBJC_ARENA_VARIABLE);
	long value;
	char *end;

	if (!text || !*text)
		return 0;
	value = strtol(text, &end, 10);
	return !*end && value >= 1 && value <= KOBJC_MAX_ARENA_MB ? value : -1;
}

bool kobjc_arena_setting_is_valid(void)
{
	return chosen_megabytes() >= 0;
}

static void *reserve(size_t megabytes)
{
	__atomic_store_n(&kobjc_arena_size, megabytes << 20, __ATOMIC_RELAXED);
	return mmap(NULL, kobjc_arena_size + KOBJC_ARENA_TAIL, PROT_NONE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

void *kobjc_reserve_arena(bool small)
{
	long chosen = chosen_megabytes();
	void *large;

	if (chosen > 0)
		return reserve(chosen);
	large = small ? MAP_FAILED : reserve(LARGE_MB);
	return large == MAP_FAILED ? reserve(SMALL_MB) : large;
}
