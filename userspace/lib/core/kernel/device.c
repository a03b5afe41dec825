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
#include "error.h"
#include "remedy.h"

#define OR_A_GUEST ", or run the program with kobjc-run"

struct kobjc_front_end kobjc_front_end;

/* The copy for a child: what its request returned, and the reply. */
static int clone_result;
static struct kobjc_clone clone_reply;
static struct kobjc_obstacle clone_obstacle;
/* The mapping that holds it, if it has no file descriptor. */
static void *parked;
/* In a child that got no copy, a negative errno. The reply and obstacle say why. */
static int lost_to_fork;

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

static void explain_open(char reason[KOBJC_REASON_SIZE], int error)
{
	enum kobjc_barrier barrier = kobjc_find_barrier(error);
	bool is_shortage = barrier == KOBJC_BARRIER_DESCRIPTORS ||
			   barrier == KOBJC_BARRIER_MEMORY;

	explain(reason, "%s; %s%s", strerror(error), kobjc_remedy(barrier),
		is_shortage ? "" : OR_A_GUEST);
}

static void explain_create(char reason[KOBJC_REASON_SIZE], int fd, int error,
			   const struct kobjc_header *request)
{
	int version = ioctl(fd, KOBJC_IOC_ABI_VERSION);
	char cause[KOBJC_CAUSE_SIZE];

	if (version < 0 && (errno == ENOTTY || errno == EINVAL)) {
		explain(reason,
			"it is not the module's device; " KOBJC_REPLACE_NODE
				OR_A_GUEST);
	} else if (version < 0 || error == -EPERM || error == -EACCES ||
		   error == -ENOSYS) {
		explain(reason, "%s; " KOBJC_ALLOW_IOCTL, strerror(-error));
	} else if (error == -EPROTONOSUPPORT || version != KOBJC_ABI_VERSION) {
		explain(reason,
			"the module has ABI version %d and the library needs %d; %s",
			version, KOBJC_ABI_VERSION,
			KOBJC_RELOAD_MODULE OR_A_GUEST);
	} else {
		kobjc_describe_error(cause, error, request);
		explain(reason, "%s; " KOBJC_MORE_MEMORY, cause);
	}
}

bool kobjc_device_create(char reason[KOBJC_REASON_SIZE])
{
	struct kobjc_create request = {
		.header.size = sizeof(request),
		.abi_version = KOBJC_ABI_VERSION,
		.mailbox = kobjc_descriptor_mailbox(),
		.miss_imp = kobjc_front_end.miss_imp,
		.forward_imp = kobjc_front_end.forward_imp,
		.nop_imp = kobjc_front_end.nop_imp,
		.plain_methods = (uintptr_t)kobjc_front_end.plain_methods,
		.plain_count = kobjc_front_end.plain_count,
	};
	int error, fd;

	if (kobjc_options[KOBJC_PRINT_CLASS_SETUP])
		request.header.flags |= KOBJC_CREATE_NOTICE_SETUP;
	if (kobjc_options[KOBJC_PRINT_REPLACED_METHODS])
		request.header.flags |= KOBJC_CREATE_NOTICE_REPLACED;

	fd = kobjc_descriptor_open();
	if (fd < 0) {
		explain_open(reason, -fd);
		return false;
	}

	error = kobjc_arena_create(fd, &request);
	if (error) {
		explain_create(reason, fd, error, &request.header);
		close(fd);
	}
	return !error;
}

bool kobjc_device_is_open(void)
{
	return kobjc_arena_exists();
}

/* Returns whether the module got the request. If not, @obstacle says why. */
static bool reach_module(unsigned long command, struct kobjc_header *request,
			 int *result, struct kobjc_obstacle *obstacle)
{
	if (lost_to_fork) {
		*obstacle = clone_obstacle;
		return false;
	}
	*result =
		kobjc_descriptor_send(command, request, kobjc_arena, obstacle);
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
	return result;
}

/* Every runtime has this selector, so nothing changes. */
bool kobjc_device_check(char reason[KOBJC_REASON_SIZE])
{
	struct kobjc_get_selector request = {
		.header.size = sizeof(request),
		.name = (uintptr_t)"load",
	};
	struct kobjc_obstacle obstacle;
	int result;

	if (!reach_module(KOBJC_IOC_GET_SELECTOR, &request.header, &result,
			  &obstacle)) {
		explain_obstacle(reason, &obstacle);
		return false;
	}
	if (result == -EPERM)
		explain(reason,
			"this process was not made by fork(), so it has no runtime");
	return result != -EPERM;
}

static void request_clone(uint32_t flags)
{
	clone_reply = (struct kobjc_clone){
		.header.size = sizeof(clone_reply),
		.header.flags = flags,
	};
	clone_result = kobjc_descriptor_send(KOBJC_IOC_CLONE,
					     &clone_reply.header, kobjc_arena,
					     &clone_obstacle);
}

/* With no room for a file descriptor, a mapping takes the clone to the child. */
static void park_clone(void)
{
	request_clone(KOBJC_CLONE_PARK);
	if (clone_result < 0)
		return;
	parked = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, kobjc_descriptor(),
		      KOBJC_PARK_OFFSET);
	if (parked == MAP_FAILED) {
		parked = NULL;
		clone_result = -errno;
	}
}

void kobjc_device_clone(void)
{
	if (lost_to_fork)
		return;
	parked = NULL;
	request_clone(0);
	if (clone_result == -EMFILE && !clone_obstacle.cause)
		park_clone();
	kobjc_arena_prepare_fork();
}

void kobjc_device_drop_clone(void)
{
	if (lost_to_fork)
		return;
	if (parked)
		munmap(parked, 1);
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

	if (fd >= 0 && !parked && dup3(fd, parent, O_CLOEXEC) >= 0) {
		close(fd);
		return parent;
	}
	close(parent);
	if (parked) {
		fd = kobjc_descriptor_reclaim(parked, clone_reply.cookie);
		if (fd < 0 && fd != -EMFILE)
			clone_obstacle = (struct kobjc_obstacle){
				"a fork with no file descriptor to spare needs madvise()",
				fd,
			};
		munmap(parked, 1);
	}
	return fd;
}

static int adopt_clone(void)
{
	struct kobjc_header request = { .size = sizeof(request) };
	int fd = take_clone(), error;

	if (fd < 0)
		return fd;
	kobjc_descriptor_set(fd, clone_reply.cookie);
	error = kobjc_descriptor_send(KOBJC_IOC_ADOPT, &request, kobjc_arena,
				      &clone_obstacle);
	if (error)
		return error;

	error = kobjc_arena_map_again(fd);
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
	if (lost_to_fork && kobjc_arena_map_again(-1))
		kobjc_report("fork could not copy the runtime: mmap(): %s",
			     strerror(errno));
}
