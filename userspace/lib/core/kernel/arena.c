// SPDX-License-Identifier: MIT
/*
 * The arena cannot move, and servers limit their virtual size. So it starts
 * small, and doubles by gaining an extent wherever mmap() finds room for one.
 */

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "arena.h"
#include "descriptor.h"

/* Most programs fit, and so map one extent after a fork. A core dump has it all. */
#define FIRST_SIZE (2 << 20)
#define ZEROS (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

static const struct kobjc_arena_header no_arena;
const struct kobjc_arena_header *kobjc_arena = &no_arena;

/* Under the closed fork gate. */
static struct kobjc_extent inherited[KOBJC_MAX_EXTENTS];
static int inherited_count;

bool kobjc_arena_exists(void)
{
	return __atomic_load_n(&kobjc_arena, __ATOMIC_ACQUIRE) != &no_arena;
}

/* Sets the extent's address, unless @placement keeps it. Or gives -errno. */
static int map(int fd, struct kobjc_extent *extent, int placement)
{
	void *address = mmap((void *)(uintptr_t)extent->address, extent->size,
			     PROT_READ,
			     placement | (fd < 0 ? ZEROS : MAP_SHARED), fd,
			     extent->offset);

	if (address == MAP_FAILED)
		return -errno;
	extent->address = (uintptr_t)address;
	return 0;
}

static void unmap(const struct kobjc_extent *extent)
{
	munmap((void *)(uintptr_t)extent->address, extent->size);
}

int kobjc_arena_create(int fd, struct kobjc_create *request)
{
	struct kobjc_extent first = { .size = FIRST_SIZE };
	/* The kernel has to know the address before the file can be mapped. */
	int error = map(-1, &first, 0);

	if (error)
		return error;
	request->arena = first.address;
	request->arena_size = first.size;
	error = ioctl(fd, KOBJC_IOC_CREATE, request) ?
			-errno :
			map(fd, &first, MAP_FIXED);
	if (error) {
		unmap(&first);
		return error;
	}
	kobjc_descriptor_set(fd, request->header.cookie);
	__atomic_store_n(&kobjc_arena, (void *)(uintptr_t)first.address,
			 __ATOMIC_RELEASE);
	return 0;
}

/* Threads that race here each map an extent, and the kernel takes one. */
bool kobjc_arena_grow(uint32_t size)
{
	struct kobjc_extend request = {
		.header.size = sizeof(request),
		.extent = { .offset = size, .size = size },
	};
	/* If the program has reused this number, the request fails as well. */
	int fd = kobjc_descriptor();
	int error = map(fd, &request.extent, 0);

	/* If the program has closed it, the next request gets another. */
	if (error)
		return error == -EBADF;
	error = kobjc_descriptor_send_to(fd, KOBJC_IOC_EXTEND, &request.header);
	if (error)
		unmap(&request.extent);
	return !error || error == -EEXIST;
}

/* One that is newer than the clone only takes address space in the child. */
void kobjc_arena_prepare_fork(void)
{
	const struct kobjc_extent *extents = kobjc_arena->extents;
	int count = 0;

	for (; count < KOBJC_MAX_EXTENTS &&
	       __atomic_load_n(&extents[count].size, __ATOMIC_ACQUIRE);
	     count++)
		inherited[count] = extents[count];
	inherited_count = count;
}

int kobjc_arena_map_again(int fd)
{
	for (int i = 0; i < inherited_count; i++) {
		int error = map(fd, &inherited[i], MAP_FIXED_NOREPLACE);

		if (!error)
			continue;
		while (i--)
			unmap(&inherited[i]);
		return error;
	}
	return 0;
}
