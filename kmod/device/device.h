/* SPDX-License-Identifier: GPL-2.0-only */
/* The device layer: files, mappings and user memory. */
#ifndef KOBJC_DEVICE_H
#define KOBJC_DEVICE_H

#include <linux/fs.h>

#include "request/handle.h"

/* A file gets its handle once, and keeps it until it is released. */
static inline struct kobjc_handle *kobjc_file_handle(struct file *file)
{
	/* Pairs with the cmpxchg in set_handle(). */
	return smp_load_acquire(&file->private_data);
}

static inline struct kobjc_view *kobjc_file_view(struct file *file)
{
	return container_of(file->f_mapping, struct kobjc_view, mapping);
}

long kobjc_ioctl(struct file *file, unsigned int command, unsigned long arg);

int kobjc_mmap(struct file *file, struct vm_area_struct *vma);
struct kobjc_handle *kobjc_mapping_get(u64 address);

int kobjc_fadvise(struct file *file, loff_t offset, loff_t length, int advice);
int kobjc_park(struct file *file);

struct file *kobjc_trace_open(struct kobjc_handle *handle,
			      struct kobjc_trace *request);

#endif /* KOBJC_DEVICE_H */
