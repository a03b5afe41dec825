// SPDX-License-Identifier: MIT
/* The file descriptor of /dev/kobjc, and the arena that is mapped from it. */

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arena.h"
#include "device.h"
#include "dump.h"
#include "options.h"
#include "report.h"

#define DEVICE "/dev/kobjc"
/* The kernel clears a request's status, so this shows that it never saw it. */
#define UNSEEN 0xffffffff

#define OR_A_GUEST ", or run the program with kobjc-run"
#define MORE_MEMORY "allow the process more memory or address space"

static const struct kobjc_arena_header no_arena;
const struct kobjc_arena_header *kobjc_arena = &no_arena;
struct kobjc_front_end kobjc_front_end;

static int device_fd = -1;
static uint64_t cookie;

/* The copy for a child: its file descriptor or a negative errno, and its reply. */
static int clone_fd;
static struct kobjc_clone clone_reply;
/* What it was copied from, or a negative errno. */
static int parent_fd;
/* In a child that got no copy, why not. */
static int lost_to_fork;

/* Stays clear of the standard streams, which a program may yet open. */
static int open_device(void)
{
	int fd = open(DEVICE, O_RDONLY | O_CLOEXEC), low = fd;

	if (fd >= 0 && fd <= STDERR_FILENO) {
		fd = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		close(low);
	}
	return fd;
}

static int map_arena(const void *arena, int placement)
{
	return mmap((void *)arena, kobjc_arena_size, PROT_READ,
		    MAP_SHARED | placement, device_fd, 0) == MAP_FAILED ?
		       -errno :
		       0;
}

__attribute__((format(printf, 2, 3))) static void
explain(char reason[KOBJC_REASON_SIZE], const char *format, ...)
{
	int used =
		snprintf(reason, KOBJC_REASON_SIZE, "cannot use " DEVICE ": ");
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(reason + used, KOBJC_REASON_SIZE - used, format, arguments);
	va_end(arguments);
}

static const char *remedy_for_open(int error)
{
	switch (error) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		return "load the module (sudo insmod kobjc.ko, or sudo modprobe kobjc)" OR_A_GUEST;
	case EACCES:
		return "join the device's group (sudo adduser $USER kobjc, "
		       "then log in again)" OR_A_GUEST;
	case EMFILE:
	case ENFILE:
		return "leave the runtime one descriptor, or raise the limit";
	case ENOMEM:
		return MORE_MEMORY;
	default:
		return "a sandbox or a container must allow the device to be opened" OR_A_GUEST;
	}
}

static void explain_create(char reason[KOBJC_REASON_SIZE], int error,
			   const struct kobjc_header *request)
{
	int version = ioctl(device_fd, KOBJC_IOC_ABI_VERSION);
	char cause[KOBJC_CAUSE_SIZE];

	if (version < 0 && (errno == ENOTTY || errno == EINVAL)) {
		explain(reason,
			"it is not the module's device; remove it and insmod kobjc.ko" OR_A_GUEST);
	} else if (version < 0 || error == -EPERM || error == -EACCES ||
		   error == -ENOSYS) {
		explain(reason,
			"%s; a sandbox must allow ioctl() and mmap() on it",
			strerror(-error));
	} else if (error == -EPROTONOSUPPORT || error == -ENOTTY) {
		explain(reason,
			"the module has ABI version %d and the library needs %d; "
			"insmod the kobjc.ko that came with the library" OR_A_GUEST,
			version, KOBJC_ABI_VERSION);
	} else {
		kobjc_describe_error(cause, error, request);
		explain(reason, "%s; " MORE_MEMORY, cause);
	}
}

static int create_runtime(struct kobjc_create *request)
{
	/* The kernel has to know the address before it can be mapped. */
	void *arena = kobjc_reserve_arena(kobjc_front_end.has_small_arena);
	int error;

	if (arena == MAP_FAILED)
		return -errno;
	request->arena = (uintptr_t)arena;
	request->arena_size = kobjc_arena_size;
	error = ioctl(device_fd, KOBJC_IOC_CREATE, request) ?
			-errno :
			map_arena(arena, MAP_FIXED);
	if (error) {
		munmap(arena, kobjc_arena_size);
		return error;
	}
	cookie = request->header.cookie;
	__atomic_store_n(&kobjc_arena, arena, __ATOMIC_RELEASE);
	return 0;
}

bool kobjc_device_create(char reason[KOBJC_REASON_SIZE])
{
	struct kobjc_create request = {
		.header.size = sizeof(request),
		.abi_version = KOBJC_ABI_VERSION,
		.miss_imp = kobjc_front_end.miss_imp,
		.forward_imp = kobjc_front_end.forward_imp,
		.nop_imp = kobjc_front_end.nop_imp,
	};
	int error;

	if (!kobjc_arena_setting_is_valid()) {
		explain(reason,
			KOBJC_ARENA_VARIABLE
			" must be a whole number from 1 to %d",
			KOBJC_MAX_ARENA_MB);
		return false;
	}

	if (kobjc_options[KOBJC_PRINT_CLASS_SETUP])
		request.header.flags |= KOBJC_CREATE_NOTICE_SETUP;
	if (kobjc_options[KOBJC_PRINT_REPLACED_METHODS])
		request.header.flags |= KOBJC_CREATE_NOTICE_REPLACED;

	device_fd = open_device();
	if (device_fd < 0) {
		error = errno;
		explain(reason, "%s; %s", strerror(error),
			remedy_for_open(error));
		return false;
	}

	error = create_runtime(&request);
	if (error) {
		explain_create(reason, error, &request.header);
		close(device_fd);
	}
	return !error;
}

bool kobjc_device_is_open(void)
{
	return kobjc_arena != &no_arena;
}

/* Returns -EBADF if @fd is not, or is no longer, our runtime's. */
static int send_to(int fd, unsigned long command, struct kobjc_header *request)
{
	int result;

	request->cookie = cookie;
	request->status = UNSEEN;
	result = ioctl(fd, command, request);
	if (result < 0)
		result = -errno;

	if (request->status == UNSEEN || result == -ESTALE ||
	    result == -ENXIO) {
		request->status = 0;
		return -EBADF;
	}
	return result;
}

/*
 * Replaces a file descriptor that the program has closed, and perhaps reused.
 * Returns the new one, or a negative errno.
 */
static int reattach(int stale)
{
	struct kobjc_attach request = {
		.header.size = sizeof(request),
		.arena = (uintptr_t)kobjc_arena,
	};
	int fd = open_device();
	int error = fd < 0 ? -errno :
			     send_to(fd, KOBJC_IOC_ATTACH, &request.header);

	if (error) {
		if (fd >= 0)
			close(fd);
		return error;
	}

	if (__atomic_compare_exchange_n(&device_fd, &stale, fd, false,
					__ATOMIC_RELAXED, __ATOMIC_RELAXED))
		return fd;
	/* Another thread was first, perhaps with this very number. */
	if (fd != stale)
		close(fd);
	return stale;
}

/* Leaves in @fd the file descriptor that it used, or else a negative errno. */
static int send_or_reattach(int *fd, unsigned long command,
			    struct kobjc_header *request)
{
	int result, cancellation;

	*fd = __atomic_load_n(&device_fd, __ATOMIC_RELAXED);
	result = send_to(*fd, command, request);
	if (result != -EBADF)
		return result;

	/* open() would act on a cancellation, and a send is no such point. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	*fd = reattach(*fd);
	pthread_setcancelstate(cancellation, NULL);
	return *fd < 0 ? *fd : send_to(*fd, command, request);
}

int kobjc_device_send(unsigned long command, struct kobjc_header *request)
{
	int result, fd;

	if (lost_to_fork) {
		char cause[KOBJC_CAUSE_SIZE];

		kobjc_describe_error(cause, lost_to_fork, &clone_reply.header);
		kobjc_fatal("fork could not copy the runtime: %s", cause);
	}

	result = send_or_reattach(&fd, command, request);
	if (fd < 0)
		kobjc_fatal("the program closed its descriptor of " DEVICE
			    ", which cannot be opened again: %s",
			    strerror(-fd));
	kobjc_extend_dump(kobjc_arena);
	return result;
}

void kobjc_device_clone(void)
{
	if (lost_to_fork)
		return;
	clone_reply =
		(struct kobjc_clone){ .header.size = sizeof(clone_reply) };
	clone_fd = send_or_reattach(&parent_fd, KOBJC_IOC_CLONE,
				    &clone_reply.header);
}

void kobjc_device_drop_clone(void)
{
	if (!lost_to_fork && clone_fd >= 0)
		close(clone_fd);
}

static int adopt_clone(void)
{
	struct kobjc_header request = { .size = sizeof(request) };
	int error = 0;

	/* The parent's would keep its runtime alive, and open to inspection. */
	if (clone_fd < 0) {
		if (parent_fd >= 0)
			close(parent_fd);
		return clone_fd;
	}

	device_fd = parent_fd;
	if (dup3(clone_fd, device_fd, O_CLOEXEC) < 0)
		error = -errno;
	close(clone_fd);
	cookie = clone_reply.cookie;

	if (!error)
		error = send_to(device_fd, KOBJC_IOC_ADOPT, &request);
	return error ?: map_arena(kobjc_arena, MAP_FIXED_NOREPLACE);
}

/*
 * A child that only means to exec must not suffer for a failure here. It gets
 * an arena of zeros, in which every table misses, and its first request fails.
 */
void kobjc_device_adopt_clone(void)
{
	if (lost_to_fork)
		return;

	lost_to_fork = adopt_clone();
	if (!lost_to_fork) {
		kobjc_restore_dump(kobjc_arena);
		return;
	}

	if (mmap((void *)kobjc_arena, kobjc_arena_size, PROT_READ,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
			 MAP_FIXED_NOREPLACE,
		 -1, 0) == MAP_FAILED)
		kobjc_report("fork could not copy the runtime: %s",
			     strerror(errno));
}
