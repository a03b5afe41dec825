// SPDX-License-Identifier: MIT
/*
 * An instance that is left behind keeps its buffers, and pins the module. So a
 * second process waits for this one's end, in case that is by a signal.
 */

#include <errno.h>
#include <error.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/tool.h"
#include "instance.h"

static struct tracefs_instance *instance;
static char *directory;
static pid_t janitor;

/* A pidfd is ready once the files that keep the instance busy are closed. */
static _Noreturn void clean_up_after(int parent)
{
	struct pollfd end = { .fd = parent, .events = POLLIN };
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	TEMP_FAILURE_RETRY(poll(&end, 1, -1));
	rmdir(directory);
	_exit(EXIT_SUCCESS);
}

static void start_janitor(void)
{
	int self = pidfd_open(getpid(), 0);

	janitor = self < 0 ? -1 : fork();
	if (janitor < 0)
		fail(errno, "cannot start a process");
	if (!janitor)
		clean_up_after(self);
	/* Out of reach of a SIGKILL for the whole job. */
	setpgid(janitor, janitor);
	close(self);
}

/* Where the instance is still busy, the janitor tries again. */
void remove_instance(void)
{
	if (!directory)
		return;

	if (instance)
		tracefs_instance_free(instance);
	if (rmdir(directory) && instance) {
		error(0, errno, "cannot remove %s", directory);
	} else {
		kill(janitor, SIGKILL);
		waitpid(janitor, NULL, 0);
	}
	free(directory);
	directory = NULL;
}

struct tracefs_instance *create_instance(void)
{
	/* Processes in two pid namespaces can have one id. */
	char *name = format_string("kobjc-%d-%08x", getpid(), arc4random());

	directory =
		format_string("%s/instances/%s", tracefs_tracing_dir(), name);
	start_janitor();
	atexit(remove_instance);

	instance = tracefs_instance_create(name);
	if (!instance)
		fail(errno, "cannot create %s", directory);
	free(name);
	return instance;
}
