/* SPDX-License-Identifier: MIT */
/* Hears of each process of a command that gets a runtime: see preload/announce.h. */
#ifndef KOBJC_TOOLS_ARRIVALS_H
#define KOBJC_TOOLS_ARRIVALS_H

#include "base/tool.h"
#include "preload/announce.h"

/* Prepares the environment for a command. Returns the socket to poll. */
int expect_arrivals(void);

/* Returns false if the datagram is not from a process of the command. */
bool take_arrival(int arrivals, int fds[ANNOUNCED_FDS]);
/* Resumes that process, and closes both descriptors. */
void release_arrival(const int fds[ANNOUNCED_FDS]);

#endif /* KOBJC_TOOLS_ARRIVALS_H */
