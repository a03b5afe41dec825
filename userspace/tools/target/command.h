/* SPDX-License-Identifier: MIT */
/* Runs the COMMAND of a subcommand, and passes signals on to it. */
#ifndef KOBJC_TOOLS_COMMAND_H
#define KOBJC_TOOLS_COMMAND_H

#include <signal.h>

#include "base/tool.h"

struct command {
	/* Zero once it has ended. */
	pid_t pid;
	/* Its exit status, as a shell would give it. */
	int status;
	/* We have had a SIGTERM or a SIGHUP, so should not wait for a reader. */
	bool terminated;
	/* A signalfd, from catch_signals(). */
	int signals;
	sigset_t previous_mask;
};

/* Has the command load @library, which is one of ours in libexec. */
void preload(const char *library);

/* Blocks SIGCHLD and the termination signals. With no COMMAND, call it alone. */
void catch_signals(struct command *command);

void start_command(const struct options *options, struct command *command);
/* Waits for one signal, and returns it. A termination signal is forwarded to the command. */
int handle_signal(struct command *command);
/* Waits for its end, and returns its status. */
int finish_command(struct command *command);

/* Its arguments, as a JSON array. */
json_t *describe_command(const struct options *options);

#endif /* KOBJC_TOOLS_COMMAND_H */
