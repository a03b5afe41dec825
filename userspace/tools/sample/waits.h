/* SPDX-License-Identifier: MIT */
/* What a stopped thread waits for, going by the system call that it was in. */
#ifndef KOBJC_TOOLS_WAITS_H
#define KOBJC_TOOLS_WAITS_H

#include "target/threads.h"
#include "target/tree.h"

/* A process whose threads have all been stopped. */
struct stopped_process {
	/* One of its threads that is alive, to read its memory through. */
	pid_t pid;
	struct tree tree;
	struct threads threads;
	/* For each thread, the id that it has in its own pid namespace. */
	pid_t *inner_ids;
};

/* Null unless @thread, which has these @frames, waits for another thread. */
json_t *describe_wait(const struct stopped_process *process,
		      const struct thread *thread, const json_t *frames);

/* Finds the cycles among the described @threads. Each is an array of ids. */
json_t *find_deadlocks(const json_t *threads);

#endif /* KOBJC_TOOLS_WAITS_H */
