// SPDX-License-Identifier: MIT
/*
 * Preloaded by trace, sample and heap, to hold each process between getting its
 * runtime and sending its first message, until kobjc is ready. If kobjc has
 * gone, the process just goes on. This runs in the child of a fork too, so it
 * takes no lock and allocates nothing.
 */

#include <errno.h>
#include <linux/kobjc.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "announce.h"

static void send_fds(const char *setting, const int fds[ANNOUNCED_FDS])
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *name = setting + TOKEN_LENGTH;
	size_t length = strnlen(name, sizeof(address.sun_path) - 1);
	struct iovec token = { (void *)setting, TOKEN_LENGTH };
	union announced_fds control = { .room = {} };
	struct msghdr message = {
		.msg_name = &address,
		.msg_namelen =
			offsetof(struct sockaddr_un, sun_path) + 1 + length,
		.msg_iov = &token,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (sender < 0)
		return;
	memcpy(address.sun_path + 1, name, length);
	control.header.cmsg_len = CMSG_LEN(ANNOUNCED_FDS * sizeof(int));
	control.header.cmsg_level = SOL_SOCKET;
	control.header.cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(&control.header), fds, ANNOUNCED_FDS * sizeof(int));
	TEMP_FAILURE_RETRY(sendmsg(sender, &message, MSG_NOSIGNAL));
	close(sender);
}

static void announce(int runtime)
{
	const char *setting = getenv(TRACER_VARIABLE);
	struct kobjc_observe request = { .header.size = sizeof(request) };
	int ends[2], observer;
	char byte;

	if (!setting || strlen(setting) <= TOKEN_LENGTH ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return;
	observer =
		(int)syscall(SYS_ioctl, runtime, KOBJC_IOC_OBSERVE, &request);
	if (observer >= 0) {
		send_fds(
			setting,
			(int[]){
				[RUNTIME_FD] = observer, [RESUME_FD] = ends[1] });
		close(observer);
	}
	close(ends[1]);
	TEMP_FAILURE_RETRY(read(ends[0], &byte, sizeof(byte)));
	close(ends[0]);
}

int ioctl(int fd, unsigned long command, ...)
{
	va_list arguments;
	long result;

	va_start(arguments, command);
	result = syscall(SYS_ioctl, fd, command, va_arg(arguments, void *));
	va_end(arguments);

	if (!result &&
	    (command == KOBJC_IOC_CREATE || command == KOBJC_IOC_ADOPT)) {
		int saved_errno = errno;

		announce(fd);
		errno = saved_errno;
	}
	return (int)result;
}
