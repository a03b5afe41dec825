/* SPDX-License-Identifier: MIT */
/* The tracer's side of preload/announce.h. */
#ifndef KOBJC_TOOLS_ARRIVALS_H
#define KOBJC_TOOLS_ARRIVALS_H

#include "preload/announce.h"
#include "tool.h"

/* Prepares the environment for a command. Returns the socket to poll. */
int expect_arrivals(void);

/* Returns false if what has come is not from a process of the command. */
bool take_arrival(int arrivals, int fds[ANNOUNCED_FDS]);
/* Lets that process go on, and closes both. */
void release_arrival(const int fds[ANNOUNCED_FDS]);

#endif /* KOBJC_TOOLS_ARRIVALS_H */
