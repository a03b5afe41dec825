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
bool has_exited(pid_t thread);
/* The last number on that line of /proc/PID/status, or zero. */
long status_number(pid_t thread, const char *key);
/* Null if it has gone. */
json_t *command_name(pid_t thread);

/* Each returns an array to free(), which ends with a zero. */
pid_t *list_processes(void);
pid_t *list_threads(pid_t pid);

/* Even if it has closed the runtime's file descriptor. */
bool has_runtime(pid_t pid);
/* @text is a PID, or the name of one process that has a runtime. Or it fails. */
pid_t parse_process(const char *text);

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

/* The process whose runtime is behind a file descriptor of ours. */
pid_t runtime_owner(int runtime);

/* Returns an observer of the runtime of @pid, to inspect or trace, or fails. */
int open_runtime(pid_t pid);

#endif /* KOBJC_TOOLS_PROCESS_H */
