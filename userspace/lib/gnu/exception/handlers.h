/* SPDX-License-Identifier: MIT */
/* Reading the table of handlers that the compiler gives a function. */
#ifndef KOBJC_GNU_EXCEPTION_HANDLERS_H
#define KOBJC_GNU_EXCEPTION_HANDLERS_H

#include <stdbool.h>
#include <stdint.h>
#include <unwind.h>

/* What a function does when an exception passes through one of its calls. */
struct kobjc_landing {
	/* Zero if it does nothing. */
	uintptr_t pad;
	/* The number of the @catch clause that takes it, or zero. */
	int clause;
	bool has_cleanup;
};

/*
 * @catches is asked for each clause in turn, with its class's name or with NULL
 * for one that takes anything. Without it, no clause is chosen.
 */
struct kobjc_landing kobjc_find_landing(struct _Unwind_Context *context,
					bool (*catches)(const char *class_name,
							void *exception),
					void *exception);

#endif /* KOBJC_GNU_EXCEPTION_HANDLERS_H */
