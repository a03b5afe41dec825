// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mappings as the way back to a file, for a process that has closed its file
 * descriptor or has no room for a new one. See struct kobjc_reclaim.
 */

#include <linux/fadvise.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/uaccess.h>

#include "device.h"

static u64 arena_end(struct kobjc_handle *handle)
{
	const struct kobjc_arena *arena;
	u64 end;

	down_read(&handle->view_lock);
	arena = &kobjc_handle_runtime(handle)->arena;
	end = arena->base + arena->size;
	up_read(&handle->view_lock);
	return end;
}

/* Whether the memory after the arena holds a request, and not chance bytes. */
static bool is_request(const struct kobjc_handle *handle,
		       const struct kobjc_reclaim __user *user)
{
	struct kobjc_reclaim request;

	return !copy_from_user(&request, user, sizeof(request)) &&
	       request.header.cookie == handle->cookie &&
	       request.header.size == sizeof(request) &&
	       !request.header.flags && !request.reserved;
}

/* madvise() calls this with the mapping's file, and without mmap_lock. */
int kobjc_fadvise(struct file *file, loff_t offset, loff_t length, int advice)
{
	struct kobjc_handle *handle = kobjc_file_handle(file);
	struct kobjc_reclaim __user *request;
	struct mm_struct *owner;
	int fd;

	BUILD_BUG_ON(KOBJC_PARK_OFFSET >= KOBJC_ARENA_PIECE);

	if (!handle || advice != POSIX_FADV_WILLNEED)
		return 0;
	/* One madvise() comes here for each piece, and has room for one answer. */
	if (offset >= KOBJC_ARENA_PIECE)
		return 0;
	/* A clone has no owner yet: its cookie is what allows adopting it, too. */
	owner = READ_ONCE(handle->mm);
	if (owner && owner != current->mm)
		return 0;
	request = u64_to_user_ptr(arena_end(handle));
	if (!is_request(handle, request))
		return 0;

	fd = get_unused_fd_flags(O_CLOEXEC);
	if (put_user(fd, &request->fd)) {
		if (fd >= 0)
			put_unused_fd(fd);
		return -EFAULT;
	}
	if (fd >= 0)
		fd_install(fd, get_file(file));
	return 0;
}

/* Leaves a clone's file in a mapping that fork copies. */
int kobjc_park(struct file *file)
{
	unsigned long address =
		arena_end(kobjc_file_handle(file)) + KOBJC_PARK_OFFSET;

	address = vm_mmap(file, address, PAGE_SIZE, PROT_NONE,
			  MAP_PRIVATE | MAP_FIXED, KOBJC_PARK_OFFSET);
	return IS_ERR_VALUE(address) ? (int)address : 0;
}
