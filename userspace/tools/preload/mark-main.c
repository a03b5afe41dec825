// SPDX-License-Identifier: MIT
/*
 * Preloaded by "kobjc profile", to show in the trace when main() begins.
 *
 * The mark is a change of the thread's name, which has a tracepoint. Unlike a
 * write to trace_marker, it needs no file descriptor and no right to tracefs.
 */

#include <dlfcn.h>
#include <sys/prctl.h>

#include "mark-main.h"

#define THREAD_NAME_SIZE 16

static int (*real_main)(int argc, char **argv, char **envp);

static int marked_main(int argc, char **argv, char **envp)
{
	char name[THREAD_NAME_SIZE];

	if (!prctl(PR_GET_NAME, name)) {
		prctl(PR_SET_NAME, MAIN_MARK);
		prctl(PR_SET_NAME, name);
	}
	return real_main(argc, argv, envp);
}

/* glibc's runs the executable's constructors, and then calls @entry. */
int __libc_start_main(typeof(real_main) entry, int argc, char **argv,
		      void *init, void *fini, void *loader_fini, void *stack)
{
	typeof(&__libc_start_main) start;

	start = dlsym(RTLD_NEXT, "__libc_start_main");
	real_main = entry;
	return start(marked_main, argc, argv, init, fini, loader_fini, stack);
}
