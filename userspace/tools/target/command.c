// SPDX-License-Identifier: MIT

#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"

#define SIGNALED_STATUS 128

void preload(const char *library)
{
	char *self = realpath("/proc/self/exe", NULL);
	const char *others = getenv("LD_PRELOAD");
	char *path, *list;

	if (!self)
		fail(errno, "cannot read /proc/self/exe");
	path = format_string("%s/libexec/kobjc/%s", dirname(dirname(self)),
			     library);
	if (access(path, R_OK))
		fail(errno, "cannot read %s", path);
	if (strpbrk(path, " :"))
		fail(0,
		     "LD_PRELOAD cannot name %s, which has a space or a colon",
		     path);

	/* Last, since a sanitizer's library has to be the first. */
	list = format_string("%s%s%s", others ?: "", others ? ":" : "", path);
	if (setenv("LD_PRELOAD", list, 1))
		fail(errno, "cannot set LD_PRELOAD");
	free(list);
	free(path);
	free(self);
}

void catch_signals(struct command *command)
{
	sigset_t signals;

	*command = (struct command){};
	/* Were it ignored, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGQUIT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, &command->previous_mask);
	command->signals = signalfd(-1, &signals, SFD_CLOEXEC);
	if (command->signals < 0)
		fail(errno, "cannot catch signals");
}

/* We keep a file or two for each process of the command. */
static void allow_many_files(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

void start_command(const struct options *options, struct command *command)
{
	char **words = options->operands;
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int error;

	catch_signals(command);

	posix_spawn_file_actions_init(&actions);
	/* Leaves standard output to a report that a program will read. */
	if ((options->json || options->folded) && !options->output)
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO,
						 STDOUT_FILENO);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &command->previous_mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	error = posix_spawnp(&command->pid, words[0], &actions, &attributes,
			     words, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	if (error) {
		failure_status = error == ENOENT ? EXIT_NOT_FOUND :
						   EXIT_CANNOT_RUN;
		fail(error, "cannot run '%s'", escape(words[0]));
	}
	allow_many_files();
}

/* If it has only stopped under our ptrace, that is left for threads.c to see. */
static void collect_status(struct command *command)
{
	siginfo_t info = {};

	waitid(P_PID, command->pid, &info, WEXITED | WNOHANG | WNOWAIT);
	if (!info.si_pid || info.si_code == CLD_TRAPPED)
		return;
	waitpid(command->pid, NULL, 0);
	command->pid = 0;
	command->status = info.si_status +
			  (info.si_code == CLD_EXITED ? 0 : SIGNALED_STATUS);
}

int handle_signal(struct command *command)
{
	struct signalfd_siginfo info;

	if (TEMP_FAILURE_RETRY(read(command->signals, &info, sizeof(info))) < 0)
		fail(errno, "cannot wait for a signal");

	command->terminated |= info.ssi_signo == SIGTERM ||
			       info.ssi_signo == SIGHUP;
	/* The terminal's signals have reached the command as well. */
	if (command->pid && info.ssi_signo != SIGCHLD &&
	    info.ssi_code != SI_KERNEL)
		kill(command->pid, (int)info.ssi_signo);
	if (command->pid)
		collect_status(command);
	return (int)info.ssi_signo;
}

int finish_command(struct command *command)
{
	struct pollfd pending = { .fd = command->signals, .events = POLLIN };

	/* A signal that has ended the command must not end the report. */
	while (command->pid || poll(&pending, 1, 0) > 0)
		handle_signal(command);
	close(command->signals);
	sigprocmask(SIG_SETMASK, &command->previous_mask, NULL);
	return command->status;
}

json_t *describe_command(const struct options *options)
{
	json_t *words = json_array();

	for (char **word = options->operands; *word; word++)
		json_array_append_new(words, text_value(*word));
	return words;
}
