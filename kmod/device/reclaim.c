// SPDX-License-Identifier: GPL-2.0-only
/*
 * A mapping as the way back to its file, for a process that has closed its file
 * descriptor or had no room for one. It may have no right to open the device.
 */

#include <linux/fadvise.h>
#include <linux/file.h>
#include <linux/uaccess.h>

#include "device.h"

/* madvise() calls this with the mapping's file, and without mmap_lock. */
int kobjc_fadvise(struct file *file, loff_t offset, loff_t length, int advice)
{
	struct kobjc_handle *handle = kobjc_file_handle(file);
	struct kobjc_reclaim __user *mailbox;
	struct kobjc_reclaim request;
	struct mm_struct *owner;
	int fd;

	if (!handle || advice != POSIX_FADV_WILLNEED)
		return 0;
	/* A clone has no owner yet: its cookie is what allows adopting it, too. */
	owner = READ_ONCE(handle->mm);
	if (owner && owner != current->mm)
		return 0;

	/* One madvise() comes here for each mapping, and gets one answer. */
	mailbox = u64_to_user_ptr(handle->mailbox);
	if (copy_from_user(&request, mailbox, sizeof(request)) ||
	    request.cookie != handle->cookie || request.fd >= 0 ||
	    request.reserved)
		return 0;

	fd = get_unused_fd_flags(O_CLOEXEC);
	if (put_user(fd, &mailbox->fd)) {
		if (fd >= 0)
			put_unused_fd(fd);
		return -EFAULT;
	}
	if (fd >= 0)
		fd_install(fd, get_file(file));
	return 0;
}
