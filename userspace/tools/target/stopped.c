// SPDX-License-Identifier: MIT
/*
 * A stop takes a thread out of KOBJC_IOC_WAIT, so the module no longer knows of
 * it. The thread's registers still hold the request that it will send again.
 * arm64's Linux forgets the system call before it stops a thread, and shows only
 * the stack pointer. There the request is found by the library's mark.
 */

#include <linux/kobjc.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include <core/dispatch/wait.h>

#include "memory.h"
#include "process.h"
#include "stopped.h"

/* The stack that ioctl() takes, with room for a sanitizer's wrapper of it. */
#define MAX_WAIT_DEPTH 4096

/* As /proc/TID/syscall starts, in an ioctl() and outside any call. */
enum { NUMBER, DESCRIPTOR, COMMAND, ARGUMENT, WORDS };
enum { STACK = 1 };
#define NO_SYSTEM_CALL (-1UL)

static bool read_system_call(pid_t thread, unsigned long words[WORDS])
{
	char *path = format_string("/proc/%d/syscall", thread);
	FILE *file = fopen(path, "re");
	char line[256], *next;

	free(path);
	if (!file)
		return false;
	next = fgets(line, sizeof(line), file);
	fclose(file);

	for (int i = 0; next && i < WORDS; i++)
		words[i] = strtoul(next, &next, 0);
	return next;
}

/* The address of the request that is marked nearest above @stack, or zero. */
static uint64_t marked_request(pid_t thread, uint64_t stack)
{
	uint64_t word;

	for (uint64_t at = stack; at - stack < MAX_WAIT_DEPTH;
	     at += sizeof(word))
		if (READ(thread, word, remote(at)) &&
		    word == kobjc_wait_mark(at))
			return at + offsetof(struct kobjc_marked_wait, request);
	return 0;
}

/* Zero unless @thread was stopped in a wait. */
static uint64_t awaited_class(pid_t thread)
{
	struct kobjc_subject request;
	unsigned long words[WORDS];
	uint64_t at = 0;

	if (!is_stopped(thread) || !read_system_call(thread, words))
		return 0;

	if (words[NUMBER] == NO_SYSTEM_CALL)
		at = marked_request(thread, words[STACK]);
	else if (words[NUMBER] == SYS_ioctl &&
		 (unsigned int)words[COMMAND] == KOBJC_IOC_WAIT)
		at = words[ARGUMENT];
	return at && READ(thread, request, remote(at)) ? request.cls : 0;
}

void find_stopped_waiters(pid_t pid, waiter_fn *found, void *context)
{
	pid_t *threads = list_threads(pid);

	for (pid_t *thread = threads; *thread; thread++) {
		uint64_t cls = awaited_class(*thread);

		if (cls)
			found(context, *thread, cls);
	}
	free(threads);
}
