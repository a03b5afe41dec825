// SPDX-License-Identifier: MIT

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "arrivals.h"
#include "command.h"
#include "preload/announce.h"
#include "process.h"

int expect_arrivals(void)
{
	int arrivals = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t size = sizeof(address);
	char *setting;

	/* Given a family alone, the kernel chooses a name. */
	if (arrivals < 0 ||
	    bind(arrivals, (void *)&address, sizeof(address.sun_family)) ||
	    getsockname(arrivals, (void *)&address, &size))
		fail(errno, "cannot make a socket");

	setting = format_string("%08x%08x%08x%08x%s", arc4random(),
				arc4random(), arc4random(), arc4random(),
				address.sun_path + 1);
	if (setenv(TRACER_VARIABLE, setting, 1))
		fail(errno, "cannot set " TRACER_VARIABLE);
	free(setting);
	preload("announce.so");
	return arrivals;
}

bool take_arrival(int arrivals, struct arrival *arrival)
{
	int fds[ANNOUNCED_FDS];
	const char *setting = getenv(TRACER_VARIABLE);
	union announced_fds control = {};
	char token[TOKEN_LENGTH] = "";
	struct iovec text = { token, sizeof(token) };
	struct msghdr message = {
		.msg_iov = &text,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	size_t count = 0;

	if (recvmsg(arrivals, &message, MSG_CMSG_CLOEXEC) < 0)
		fail(errno, "cannot hear from the command");
	if (control.header.cmsg_type == SCM_RIGHTS)
		count = (control.header.cmsg_len - CMSG_LEN(0)) / sizeof(int);
	memcpy(fds, CMSG_DATA(&control.header), count * sizeof(int));

	if (!setting || memcmp(token, setting, sizeof(token)) != 0) {
		while (count--)
			close(fds[count]);
		return false;
	}
	if (count != ANNOUNCED_FDS)
		fail(EMFILE, "cannot follow another process");
	*arrival = (struct arrival){ runtime_owner(fds[RUNTIME_FD]),
				     fds[RUNTIME_FD], fds[RESUME_FD] };
	return true;
}

/* Another thread's fork may have a copy of the socket, so closing would not do. */
void resume_arrival(const struct arrival *arrival)
{
	shutdown(arrival->resume, SHUT_RDWR);
	close(arrival->resume);
}
