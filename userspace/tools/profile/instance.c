// SPDX-License-Identifier: MIT
/*
 * An instance that is left behind keeps its buffers, and pins the module. So a
 * second process waits for this one's end, in case that is by a signal.
 */

#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/tool.h"
#include "instance.h"

#define SECOND_CPU "/sys/devices/system/cpu/cpu1/online"

static struct tracefs_instance *instance;
static char *directory;
static pid_t janitor;
/* SECOND_CPU, while that is offline. */
static int cpu = -1;

static bool is_qemu_guest(void)
{
	char *arguments = NULL;
	FILE *file = fopen("/proc/cmdline", "re");
	size_t room = 0;
	bool found = file && getline(&arguments, &room, file) > 0 &&
		     strstr(arguments, "kobjc_guest=qemu");

	if (file)
		fclose(file);
	free(arguments);
	return found;
}

/*
 * The kernel patches its own code to switch a tracepoint. QEMU 7.2 can leave another
 * CPU running a half-patched copy, so in kobjc-run's guest that is offline meanwhile.
 */
void begin_patching(void)
{
	/* A failure may bring us here a second time, by way of atexit(). */
	if (cpu < 0 && is_qemu_guest())
		cpu = open(SECOND_CPU, O_WRONLY | O_CLOEXEC);
	if (cpu >= 0 && (flock(cpu, LOCK_EX) || write(cpu, "0", 1) < 0))
		error(0, errno, "cannot take the second CPU offline");
}

void end_patching(void)
{
	if (cpu < 0)
		return;
	if (pwrite(cpu, "1", 1, 0) < 0)
		error(0, errno, "cannot bring the second CPU back");
	close(cpu);
	cpu = -1;
}

/* Returns zero or an errno. */
static int remove_directory(void)
{
	int number;

	begin_patching();
	number = rmdir(directory) ? errno : 0;
	end_patching();
	return number;
}

/* A pidfd is ready once the files that keep the instance busy are closed. */
static _Noreturn void clean_up_after(int parent)
{
	struct pollfd end = { .fd = parent, .events = POLLIN };
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	TEMP_FAILURE_RETRY(poll(&end, 1, -1));
	remove_directory();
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
	int number;

	if (!directory)
		return;

	if (instance)
		tracefs_instance_free(instance);
	number = remove_directory();
	if (number && instance) {
		error(0, number, "cannot remove %s", directory);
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
