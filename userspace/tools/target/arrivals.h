/* SPDX-License-Identifier: MIT */
/* Hears of each process of a command that gets a runtime: see preload/announce.h. */
#ifndef KOBJC_TOOLS_ARRIVALS_H
#define KOBJC_TOOLS_ARRIVALS_H

#include "base/tool.h"

/* Prepares the environment for a command. Returns the socket to poll. */
int expect_arrivals(void);

struct arrival {
	pid_t pid;
	/* The caller's to close. */
	int runtime;
	/* The process waits on this socket. */
	int resume;
};

/* Returns false if the datagram is not from a process of the command. */
bool take_arrival(int arrivals, struct arrival *arrival);
void resume_arrival(const struct arrival *arrival);

#endif /* KOBJC_TOOLS_ARRIVALS_H */
