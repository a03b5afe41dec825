/* SPDX-License-Identifier: MIT */
/*
 * How a process of "kobjc trace -- COMMAND" announces its runtime. It sends one
 * datagram with the token and two file descriptors: the runtime's, and a socket
 * that the tracer shuts down once the process may go on.
 */
#ifndef KOBJC_TOOLS_ANNOUNCE_H
#define KOBJC_TOOLS_ANNOUNCE_H

#include <sys/socket.h>

/* The token, followed by the name of the tracer's abstract socket. */
#define TRACER_VARIABLE "KOBJC_TRACER"
/* Anyone can list such names and send to them, but cannot guess this. */
#define TOKEN_LENGTH 32

enum { RUNTIME_FD, RESUME_FD, ANNOUNCED_FDS };

union announced_fds {
	struct cmsghdr header;
	char room[CMSG_SPACE(ANNOUNCED_FDS * sizeof(int))];
};

#endif /* KOBJC_TOOLS_ANNOUNCE_H */
