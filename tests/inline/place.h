/* SPDX-License-Identifier: MIT */
/* Telling where the body of a method has run. For one file of a program. */
#ifndef KOBJC_TESTS_PLACE_H
#define KOBJC_TESTS_PLACE_H

#include "check.h"

#include <dlfcn.h>

/* One send misses, the next arms the guard, and the third finds it armed. */
#define WARM 3
#define NOINLINE __attribute__((noinline))

static void *body_address;

NOINLINE void note_body(void)
{
	body_address = __builtin_return_address(0);
}

/* The function in which the last method's body ran, or "" for a method. */
static inline const char *ran_in(void)
{
	Dl_info info;

	REQUIRE(dladdr(body_address, &info));
	return info.dli_sname ?: "";
}

#endif /* KOBJC_TESTS_PLACE_H */
