// SPDX-License-Identifier: MIT
/* The runtime's file descriptor, and how it is replaced when it is lost. */

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "descriptor.h"

/* The kernel clears a request's status, so this shows that it never saw it. */
#define UNSEEN 0xffffffff

#define CLOSED "the program closed its file descriptor, and "

/* Constant but for the child of a fork. */
static uint64_t runtime_cookie;
static dev_t device_number;

/* A leaf, held with signals blocked. The next three change under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int runtime_fd = -1;
static unsigned int replacements;
static struct kobjc_reclaim mailbox;

/* Stays clear of the standard streams, which a program may yet open, if it can. */
static int move_up(int fd)
{
	int moved;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (moved < 0)
		return fd;
	close(fd);
	return moved;
}

int kobjc_descriptor_open(void)
{
	int fd = open(KOBJC_DEVICE, O_RDONLY | O_CLOEXEC);
	struct stat status;

	if (fd < 0)
		return -errno;
	if (!fstat(fd, &status))
		device_number = status.st_rdev;
	return move_up(fd);
}

uint64_t kobjc_descriptor_mailbox(void)
{
	return (uintptr_t)&mailbox;
}

void kobjc_descriptor_set(int fd, uint64_t cookie)
{
	/* A thread that the fork has left behind may have held it. */
	pthread_mutex_init(&lock, NULL);
	runtime_fd = fd;
	runtime_cookie = cookie;
}

int kobjc_descriptor(void)
{
	return __atomic_load_n(&runtime_fd, __ATOMIC_RELAXED);
}

/* Gives ENOSYS if a sandbox feigns success, so that the module never answers. */
int kobjc_descriptor_reclaim(const void *mapping, uint64_t cookie)
{
	int fd;

	mailbox = (struct kobjc_reclaim){ .cookie = cookie, .fd = -ENOSYS };
	fd = madvise((void *)mapping, 1, MADV_WILLNEED) ? -errno : mailbox.fd;
	/* The program may give the same advice. */
	mailbox.cookie = 0;
	return move_up(fd);
}

int kobjc_descriptor_send_to(int fd, unsigned long command,
			     struct kobjc_header *request)
{
	int result;

	request->cookie = runtime_cookie;
	request->status = UNSEEN;
	result = ioctl(fd, command, request);
	return result < 0 ? -errno : result;
}

/* Whether an ioctl that gave @error, and never reached the module, should have. */
static bool was_refused(int error)
{
	struct stat status;

	if (!fstat(runtime_fd, &status))
		return S_ISCHR(status.st_mode) &&
		       status.st_rdev == device_number;
	/* A sandbox may refuse fstat() as well. */
	return errno != EBADF && error != -EBADF && error != -ENOTTY;
}

static struct kobjc_obstacle replace(const void *mapping, int error,
				     bool was_seen)
{
	int fd;

	if (!was_seen && was_refused(error))
		return (struct kobjc_obstacle){
			"ioctl() was refused, which a sandbox must allow",
			error < 0 ? error : -EPERM,
		};

	fd = kobjc_descriptor_reclaim(mapping, runtime_cookie);
	if (fd < 0)
		return (struct kobjc_obstacle){
			fd == -EMFILE ? CLOSED "has no room for another" :
					CLOSED "needs madvise() to get another",
			fd,
		};

	__atomic_store_n(&runtime_fd, fd, __ATOMIC_RELAXED);
	__atomic_add_fetch(&replacements, 1, __ATOMIC_RELEASE);
	return (struct kobjc_obstacle){ 0 };
}

/* Not inlined, to keep its frame off the stack of a signal handler's miss. */
__attribute__((noinline)) static struct kobjc_obstacle
replace_once(const void *mapping, unsigned int replacements_before, int error,
	     bool was_seen)
{
	struct kobjc_obstacle obstacle = { 0 };
	sigset_t all, previous;
	int cancellation;

	/* close() would act on a cancellation, and a send is no such point. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);

	pthread_mutex_lock(&lock);
	if (replacements == replacements_before)
		obstacle = replace(mapping, error, was_seen);
	pthread_mutex_unlock(&lock);

	pthread_setcancelstate(cancellation, NULL);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	return obstacle;
}

int kobjc_descriptor_send(unsigned long command, struct kobjc_header *request,
			  const void *mapping, struct kobjc_obstacle *obstacle)
{
	*obstacle = (struct kobjc_obstacle){ 0 };
	do {
		/* Another thread's replacement may have the very same number. */
		unsigned int before =
			__atomic_load_n(&replacements, __ATOMIC_ACQUIRE);
		int result = kobjc_descriptor_send_to(kobjc_descriptor(),
						      command, request);
		bool was_seen = request->status != UNSEEN;

		if (was_seen && result != -ESTALE && result != -ENXIO)
			return result;
		request->status = 0;
		*obstacle = replace_once(mapping, before, result, was_seen);
	} while (!obstacle->cause);
	return obstacle->error;
}
