/* SPDX-License-Identifier: GPL-2.0-only */
/* The device layer: files, mappings and user memory. */
#ifndef KOBJC_DEVICE_H
#define KOBJC_DEVICE_H

#include <linux/fs.h>

#include "request/handle.h"

/**
 * struct kobjc_file - The private data of an open file of the device
 * @mapping: Its f_mapping, so that its mappings can be found and zapped.
 * @handle: Set once, and freed with the file.
 * @parked: The file of a clone that waits for its mapping, or NULL.
 */
struct kobjc_file {
	struct address_space mapping;
	struct kobjc_handle *handle;
	struct file *parked;
};

static inline struct kobjc_handle *kobjc_file_handle(struct file *file)
{
	struct kobjc_file *data = file->private_data;

	/* Pairs with the cmpxchg in set_handle(). */
	return smp_load_acquire(&data->handle);
}

long kobjc_ioctl(struct file *file, unsigned int command, unsigned long arg);
int kobjc_mmap(struct file *file, struct vm_area_struct *vma);
int kobjc_fadvise(struct file *file, loff_t offset, loff_t length, int advice);

struct file *kobjc_trace_open(struct kobjc_handle *handle,
			      struct kobjc_trace *request);

#endif /* KOBJC_DEVICE_H */
