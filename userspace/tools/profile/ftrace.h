/* SPDX-License-Identifier: MIT */
/* Runs a command under a tracefs instance of its own. */
#ifndef KOBJC_TOOLS_FTRACE_H
#define KOBJC_TOOLS_FTRACE_H

#include "launch.h"

/* Fails, with the remedy, unless this process can use them. */
void require_tracepoints(void);
/* Gives @launch the events, and returns the command's status as a shell would. */
int trace_command(const struct options *options, struct launch *launch);

#endif /* KOBJC_TOOLS_FTRACE_H */
