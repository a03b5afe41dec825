// SPDX-License-Identifier: MIT
/* The process's runtime in the kernel: making it, and copying it for a child. */

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arena.h"
#include "core/base/options.h"
#include "core/base/report.h"
#include "descriptor.h"
#include "device.h"
#include "dump.h"
#include "error.h"

#define RESERVATION (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

#define OR_A_GUEST ", or run the program with kobjc-run"
#define MORE_MEMORY "allow the process more memory or address space"

static const struct kobjc_arena_header no_arena;
const struct kobjc_arena_header *kobjc_arena = &no_arena;
struct kobjc_front_end kobjc_front_end;

/* The copy for a child: what its request returned, and the reply. */
static int clone_result;
static struct kobjc_clone clone_reply;
static struct kobjc_obstacle clone_obstacle;
/* In a child that got no copy, a negative errno. The last two then say why. */
static int lost_to_fork;

static int map_arena(int fd, const void *arena, int placement)
{
	return mmap((void *)arena, kobjc_arena_size, PROT_READ,
		    MAP_SHARED | placement, fd, 0) == MAP_FAILED ?
		       -errno :
		       0;
}

__attribute__((format(printf, 2, 3))) static void
explain(char reason[KOBJC_REASON_SIZE], const char *format, ...)
{
	int used = snprintf(reason, KOBJC_REASON_SIZE,
			    "cannot use " KOBJC_DEVICE ": ");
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
		return "leave the runtime one file descriptor, or raise the limit";
	case ENOMEM:
		return MORE_MEMORY;
	default:
		return "a sandbox or a container must allow the device to be opened" OR_A_GUEST;
	}
}

static void explain_create(char reason[KOBJC_REASON_SIZE], int fd, int error,
			   const struct kobjc_header *request)
{
	int version = ioctl(fd, KOBJC_IOC_ABI_VERSION);
	char cause[KOBJC_CAUSE_SIZE];

	if (version < 0 && (errno == ENOTTY || errno == EINVAL)) {
		explain(reason,
			"it is not the module's device; remove it and insmod kobjc.ko" OR_A_GUEST);
	} else if (version < 0 || error == -EPERM || error == -EACCES ||
		   error == -ENOSYS) {
		explain(reason,
			"%s; a sandbox must allow ioctl() and mmap() on it",
			strerror(-error));
	} else if (error == -EPROTONOSUPPORT || version != KOBJC_ABI_VERSION) {
		explain(reason,
			"the module has ABI version %d and the library needs %d; "
			"install both from one release and reload the module "
			"(sudo modprobe -r kobjc && sudo modprobe kobjc)" OR_A_GUEST,
			version, KOBJC_ABI_VERSION);
	} else {
		kobjc_describe_error(cause, error, request);
		explain(reason, "%s; " MORE_MEMORY, cause);
	}
}

static int create_runtime(int fd, struct kobjc_create *request)
{
	/* The kernel has to know the address before it can be mapped. */
	void *arena = kobjc_reserve_arena(kobjc_front_end.has_small_arena);
	int error;

	if (arena == MAP_FAILED)
		return -errno;
	request->arena = (uintptr_t)arena;
	request->arena_size = kobjc_arena_size;
	error = ioctl(fd, KOBJC_IOC_CREATE, request) ?
			-errno :
			map_arena(fd, arena, MAP_FIXED);
	if (error) {
		munmap(arena, kobjc_arena_size + KOBJC_ARENA_TAIL);
		return error;
	}
	kobjc_descriptor_set(fd, request->header.cookie, arena,
			     kobjc_arena_size);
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
	int error, fd;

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

	fd = kobjc_descriptor_open();
	if (fd < 0) {
		explain(reason, "%s; %s", strerror(-fd), remedy_for_open(-fd));
		return false;
	}

	error = create_runtime(fd, &request);
	if (error) {
		explain_create(reason, fd, error, &request.header);
		close(fd);
	}
	return !error;
}

bool kobjc_device_is_open(void)
{
	return kobjc_arena != &no_arena;
}

/* Returns whether the module got the request. If not, @obstacle says why. */
static bool reach_module(unsigned long command, struct kobjc_header *request,
			 int *result, struct kobjc_obstacle *obstacle)
{
	if (lost_to_fork) {
		*obstacle = clone_obstacle;
		return false;
	}
	*result = kobjc_descriptor_send(command, request, obstacle);
	return !obstacle->cause;
}

static void explain_obstacle(char reason[KOBJC_REASON_SIZE],
			     const struct kobjc_obstacle *obstacle)
{
	char cause[KOBJC_CAUSE_SIZE];

	if (obstacle->cause) {
		explain(reason, "%s: %s", obstacle->cause,
			strerror(-obstacle->error));
		return;
	}
	kobjc_describe_error(cause, lost_to_fork, &clone_reply.header);
	explain(reason, "fork could not copy the runtime: %s", cause);
}

/* Not inlined, to keep its frame off the stack of a signal handler's miss. */
__attribute__((noinline)) static _Noreturn void
die_of(const struct kobjc_obstacle *obstacle)
{
	char reason[KOBJC_REASON_SIZE];

	explain_obstacle(reason, obstacle);
	kobjc_fatal("%s", reason);
}

int kobjc_device_send(unsigned long command, struct kobjc_header *request)
{
	struct kobjc_obstacle obstacle;
	int result;

	if (!reach_module(command, request, &result, &obstacle))
		die_of(&obstacle);
	kobjc_extend_dump(kobjc_arena);
	return result;
}

/* A file that has its runtime refuses to be attached, and nothing changes. */
bool kobjc_device_check(char reason[KOBJC_REASON_SIZE])
{
	struct kobjc_attach request = {
		.header.size = sizeof(request),
		.arena = (uintptr_t)kobjc_arena,
	};
	struct kobjc_obstacle obstacle;
	int result;

	if (!reach_module(KOBJC_IOC_ATTACH, &request.header, &result,
			  &obstacle)) {
		explain_obstacle(reason, &obstacle);
		return false;
	}
	if (result != -EBUSY)
		explain(reason,
			"this process was not made by fork(), so it has no runtime");
	return result == -EBUSY;
}

static void request_clone(uint32_t flags)
{
	clone_reply = (struct kobjc_clone){
		.header.size = sizeof(clone_reply),
		.header.flags = flags,
	};
	clone_result = kobjc_descriptor_send(
		KOBJC_IOC_CLONE, &clone_reply.header, &clone_obstacle);
}

void kobjc_device_clone(void)
{
	if (lost_to_fork)
		return;
	request_clone(0);
	if (clone_result == -EMFILE && !clone_obstacle.cause)
		request_clone(KOBJC_CLONE_PARK);
}

static bool is_parked(void)
{
	return clone_reply.header.flags & KOBJC_CLONE_PARK;
}

static void *parking_place(void)
{
	return (char *)kobjc_arena + kobjc_arena_size + KOBJC_PARK_OFFSET;
}

static void unpark(void)
{
	if (mmap(parking_place(), KOBJC_ARENA_GRANULE, PROT_NONE,
		 RESERVATION | MAP_FIXED, -1, 0) == MAP_FAILED)
		kobjc_report("cannot let go of a fork's runtime: mmap(): %s",
			     strerror(errno));
}

void kobjc_device_drop_clone(void)
{
	if (lost_to_fork)
		return;
	if (is_parked())
		unpark();
	else if (clone_result >= 0)
		close(clone_result);
}

/*
 * Returns the clone's file descriptor, or a negative errno. It closes the
 * parent's, which would keep that runtime alive and open to inspection.
 */
static int take_clone(void)
{
	int parent = kobjc_descriptor(), fd = clone_result;

	/* The number may be the program's by now. */
	if (clone_obstacle.cause)
		return fd;

	if (fd >= 0 && !is_parked() && dup3(fd, parent, O_CLOEXEC) >= 0) {
		close(fd);
		return parent;
	}
	close(parent);
	if (fd >= 0 && is_parked()) {
		fd = kobjc_descriptor_reclaim(parking_place(),
					      clone_reply.cookie);
		if (fd < 0 && fd != -EMFILE)
			clone_obstacle = (struct kobjc_obstacle){
				"a fork with no file descriptor to spare needs madvise()",
				fd,
			};
		unpark();
	}
	return fd;
}

static int adopt_clone(void)
{
	struct kobjc_header request = { .size = sizeof(request) };
	int fd = take_clone(), error;

	if (fd < 0)
		return fd;
	kobjc_descriptor_set(fd, clone_reply.cookie, kobjc_arena,
			     kobjc_arena_size);
	error = kobjc_descriptor_send(KOBJC_IOC_ADOPT, &request,
				      &clone_obstacle);
	if (error)
		return error;

	error = map_arena(fd, kobjc_arena, MAP_FIXED_NOREPLACE);
	if (error)
		clone_obstacle = (struct kobjc_obstacle){
			"mmap() failed in the child of a fork", error
		};
	return error;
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
		 RESERVATION | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
		kobjc_report("fork could not copy the runtime: mmap(): %s",
			     strerror(errno));
}
