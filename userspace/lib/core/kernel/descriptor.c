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
static const void *runtime_arena;
static struct kobjc_reclaim *mailbox;
static dev_t device_number;

/* A leaf, held with signals blocked. These two and the mailbox change under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int runtime_fd = -1;
static unsigned int replacements;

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

static int open_device(void)
{
	int fd = open(KOBJC_DEVICE, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? -errno : move_up(fd);
}

int kobjc_descriptor_open(void)
{
	int fd = open_device();
	struct stat status;

	if (fd >= 0 && !fstat(fd, &status))
		device_number = status.st_rdev;
	return fd;
}

void kobjc_descriptor_set(int fd, uint64_t cookie, const void *arena,
			  uint64_t size)
{
	/* A thread that the fork has left behind may have held it. */
	pthread_mutex_init(&lock, NULL);
	runtime_fd = fd;
	runtime_cookie = cookie;
	runtime_arena = arena;
	mailbox = (void *)((const char *)arena + size);
}

int kobjc_descriptor(void)
{
	return __atomic_load_n(&runtime_fd, __ATOMIC_RELAXED);
}

/* Gives ENOSYS if a sandbox feigns success, so that the module never answers. */
int kobjc_descriptor_reclaim(const void *mapping, uint64_t cookie)
{
	int fd;

	if (mmap(mailbox, sizeof(*mailbox), PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
		return -errno;

	*mailbox = (struct kobjc_reclaim){
		.header.size = sizeof(*mailbox),
		.header.cookie = cookie,
		.fd = -ENOSYS,
	};
	fd = madvise((void *)mapping, 1, MADV_WILLNEED) ? -errno : mailbox->fd;
	/* The program may give the same advice. */
	mailbox->header.cookie = 0;
	return move_up(fd);
}

static int send_to(int fd, unsigned long command, struct kobjc_header *request)
{
	int result;

	request->cookie = runtime_cookie;
	request->status = UNSEEN;
	result = ioctl(fd, command, request);
	return result < 0 ? -errno : result;
}

/* Returns a new file descriptor, or a negative errno. */
static int reopen(void)
{
	struct kobjc_attach request = {
		.header.size = sizeof(request),
		.arena = (uintptr_t)runtime_arena,
	};
	int fd = open_device();
	int error = fd < 0 ? fd :
			     send_to(fd, KOBJC_IOC_ATTACH, &request.header);

	if (error && fd >= 0)
		close(fd);
	return error ?: fd;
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

static struct kobjc_obstacle replace(int error, bool was_seen)
{
	int reclaimed, fd;

	if (!was_seen && was_refused(error))
		return (struct kobjc_obstacle){
			"ioctl() was refused, which a sandbox must allow",
			error < 0 ? error : -EPERM,
		};

	reclaimed = kobjc_descriptor_reclaim(runtime_arena, runtime_cookie);
	if (reclaimed == -EMFILE)
		return (struct kobjc_obstacle){
			CLOSED "has no room for another",
			reclaimed,
		};

	fd = reclaimed < 0 ? reopen() : reclaimed;
	if (fd < 0)
		return (struct kobjc_obstacle){
			CLOSED "neither madvise() nor open() gives another", fd
		};

	__atomic_store_n(&runtime_fd, fd, __ATOMIC_RELAXED);
	__atomic_add_fetch(&replacements, 1, __ATOMIC_RELEASE);
	return (struct kobjc_obstacle){ 0 };
}

/* Not inlined, to keep its frame off the stack of a signal handler's miss. */
__attribute__((noinline)) static struct kobjc_obstacle
replace_once(unsigned int replacements_before, int error, bool was_seen)
{
	struct kobjc_obstacle obstacle = { 0 };
	sigset_t all, previous;
	int cancellation;

	/* open() would act on a cancellation, and a send is no such point. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);

	pthread_mutex_lock(&lock);
	if (replacements == replacements_before)
		obstacle = replace(error, was_seen);
	pthread_mutex_unlock(&lock);

	pthread_setcancelstate(cancellation, NULL);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	return obstacle;
}

int kobjc_descriptor_send(unsigned long command, struct kobjc_header *request,
			  struct kobjc_obstacle *obstacle)
{
	*obstacle = (struct kobjc_obstacle){ 0 };
	do {
		/* Another thread's replacement may have the very same number. */
		unsigned int before =
			__atomic_load_n(&replacements, __ATOMIC_ACQUIRE);
		int result = send_to(kobjc_descriptor(), command, request);
		bool was_seen = request->status != UNSEEN;

		if (was_seen && result != -ESTALE && result != -ENXIO)
			return result;
		request->status = 0;
		*obstacle = replace_once(before, result, was_seen);
	} while (!obstacle->cause);
	return obstacle->error;
}
