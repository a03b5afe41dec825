// SPDX-License-Identifier: GPL-2.0-only
/* /dev/kobjc: an Objective-C runtime for each open file. */

#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/pid.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "device.h"
#include "request/lifecycle.h"

static int open_device(struct inode *inode, struct file *file)
{
	/* misc_open() has put the device here. */
	file->private_data = NULL;
	return nonseekable_open(inode, file);
}

static int release_device(struct inode *inode, struct file *file)
{
	if (file->private_data)
		kobjc_runtime_put(file->private_data);
	return 0;
}

static void show_stat(struct seq_file *seq, const char *name,
		      const unsigned long *stat)
{
	seq_printf(seq, "kobjc-%s:\t%lu\n", name, READ_ONCE(*stat));
}

/* Takes no lock, so that it works however the process is stuck. */
static void show_fdinfo(struct seq_file *seq, struct file *file)
{
	struct kobjc_runtime *rt = kobjc_file_runtime(file);
	struct pid *owner;

	if (!rt)
		return;

	/* Pairs with the release in kobjc_runtime_bind(). */
	owner = smp_load_acquire(&rt->owner);
	seq_printf(seq, "kobjc-pid:\t%d\n",
		   pid_nr_ns(owner, proc_pid_ns(file_inode(seq->file)->i_sb)));
	show_stat(seq, "images", &rt->stats.images);
	show_stat(seq, "classes", &rt->stats.classes);
	show_stat(seq, "realized", &rt->stats.realized);
	show_stat(seq, "extended", &rt->stats.extended);
	show_stat(seq, "categories", &rt->stats.categories);
	show_stat(seq, "selectors", &rt->stats.selectors);
	show_stat(seq, "cache-bytes", &rt->stats.cache_bytes);
	show_stat(seq, "kernel-bytes", &rt->stats.bytes);
	seq_printf(seq, "kobjc-entries:\t%ld\n",
		   atomic_long_read(&rt->entries));
}

static const struct file_operations file_operations = {
	.owner = THIS_MODULE,
	.open = open_device,
	.release = release_device,
	.unlocked_ioctl = kobjc_ioctl,
	.mmap = kobjc_mmap,
	.show_fdinfo = show_fdinfo,
};

static struct miscdevice kobjc_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "kobjc",
	.fops = &file_operations,
	.mode = 0600,
};
module_misc_device(kobjc_device);

MODULE_DESCRIPTION("Objective-C runtime");
MODULE_LICENSE("GPL");
