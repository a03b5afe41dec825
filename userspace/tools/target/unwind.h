/* SPDX-License-Identifier: MIT */
/* Walks a copy of a thread's stack, with libdw and the files' unwind tables. */
#ifndef KOBJC_TOOLS_UNWIND_H
#define KOBJC_TOOLS_UNWIND_H

#include <elfutils/libdwfl.h>

#include "registers.h"
#include "symbols.h"

/* A deeper stack loses its outermost frames. */
#define MAX_FRAMES 4096

/* A thread at one instant, so that it need not stay stopped to be unwound. */
struct snapshot {
	struct registers registers;
	/* From the stack pointer up. */
	char *stack;
	size_t stack_size;
};

struct unwinder {
	struct symbols symbols;
	Dwfl *dwfl;
	/* The one that is being unwound. */
	const struct snapshot *snapshot;
};

/* @unwinder must not move until it is closed. */
void open_unwinder(pid_t pid, struct unwinder *unwinder);
/* Reads the process's mappings again, unless it has exited. */
void refresh_unwinder(struct unwinder *unwinder);
void close_unwinder(struct unwinder *unwinder);

/* The thread must be stopped. Free @snapshot->stack. */
void take_snapshot(const struct unwinder *unwinder,
		   const struct registers *registers,
		   struct snapshot *snapshot);

/* Returns how many @frames there are, innermost first. */
size_t unwind(struct unwinder *unwinder, const struct snapshot *snapshot,
	      struct location frames[MAX_FRAMES]);

#endif /* KOBJC_TOOLS_UNWIND_H */
