/* SPDX-License-Identifier: GPL-2.0-only */
/* The device layer: files, mappings and user memory. */
#ifndef KOBJC_DEVICE_H
#define KOBJC_DEVICE_H

#include <linux/fs.h>

struct kobjc_runtime;

/* A file gets its runtime once, and keeps it until it is released. */
static inline struct kobjc_runtime *kobjc_file_runtime(struct file *file)
{
	/* Pairs with the cmpxchg in set_runtime(). */
	return smp_load_acquire(&file->private_data);
}

long kobjc_ioctl(struct file *file, unsigned int command, unsigned long arg);

int kobjc_mmap(struct file *file, struct vm_area_struct *vma);
struct kobjc_runtime *kobjc_mapping_get(u64 address);

#endif /* KOBJC_DEVICE_H */
