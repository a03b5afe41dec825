/* SPDX-License-Identifier: MIT */
/* Finds the runtime of another process. */
#ifndef KOBJC_TOOLS_PROCESS_H
#define KOBJC_TOOLS_PROCESS_H

#include <stdlib.h>

#include "base/tool.h"

/* Of a process, thread or file descriptor in /proc. Zero for any other name. */
static inline int parse_id(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

/* Returns /proc/PID/NAME as a string to free(), which is empty if it is unreadable. */
char *read_proc_file(pid_t pid, const char *name);

/* By a signal or by a debugger. */
bool is_stopped(pid_t thread);

/*
 * The thread under which /proc has the file descriptors and mappings of @pid:
 * another one once the main thread has exited, and zero once all have.
 */
pid_t live_thread(pid_t pid);

/*
 * Returns the number that the file descriptor has in @pid, and in *@counters
 * those of its fdinfo. Or -1 with errno, which is ENXIO if @pid has no runtime.
 */
int find_runtime(pid_t pid, json_t **counters);

/* Returns a file descriptor of our own for it, or fails. */
int open_runtime(pid_t pid);

#endif /* KOBJC_TOOLS_PROCESS_H */
