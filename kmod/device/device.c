// SPDX-License-Identifier: GPL-2.0-only
/* /dev/kobjc: an Objective-C runtime for each open file. */

#include <linux/device.h>
#include <linux/file.h>
#include <linux/module.h>
#include <linux/pid.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "device.h"

static int open_device(struct inode *inode, struct file *file)
{
	struct kobjc_file *data = kzalloc(sizeof(*data), KOBJC_GFP);

	if (!data)
		return -ENOMEM;

	/* The inode's own would list the mappings of every process. */
	address_space_init_once(&data->mapping);
	data->mapping.host = inode;
	data->mapping.a_ops = &empty_aops;
	file->f_mapping = &data->mapping;
	file->private_data = data;
	return nonseekable_open(inode, file);
}

static int release_device(struct inode *inode, struct file *file)
{
	struct kobjc_file *data = file->private_data;

	if (data->handle)
		kobjc_handle_free(data->handle);
	if (data->parked)
		fput(data->parked);
	file->f_mapping = inode->i_mapping;
	kfree(data);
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
	struct kobjc_handle *handle = kobjc_file_handle(file);
	struct kobjc_runtime *rt;
	struct pid *owner;

	if (!handle)
		return;

	/* Pairs with the release in kobjc_handle_bind(). */
	owner = smp_load_acquire(&handle->owner);
	seq_printf(seq, "kobjc-pid:\t%d\n",
		   pid_nr_ns(owner, proc_pid_ns(file_inode(seq->file)->i_sb)));

	rcu_read_lock();
	rt = rcu_dereference(handle->rt);
	show_stat(seq, "images", &rt->stats.images);
	show_stat(seq, "classes", &rt->stats.classes);
	show_stat(seq, "realized", &rt->stats.realized);
	show_stat(seq, "extended", &rt->stats.extended);
	show_stat(seq, "categories", &rt->stats.categories);
	show_stat(seq, "selectors", &rt->stats.selectors);
	show_stat(seq, "cache-bytes", &rt->stats.cache_bytes);
	show_stat(seq, "kernel-bytes", &rt->stats.bytes);
	seq_printf(seq, "kobjc-sharers:\t%u\n", kref_read(&rt->ref));
	rcu_read_unlock();

	seq_printf(seq, "kobjc-entries:\t%ld\n",
		   atomic_long_read(&handle->entries));
	seq_printf(seq, "kobjc-rcu-lookups:\t%ld\n",
		   atomic_long_read(&handle->rcu_lookups));
	seq_printf(seq, "kobjc-locked-lookups:\t%ld\n",
		   atomic_long_read(&handle->locked_lookups));
}

static const struct file_operations file_operations = {
	.owner = THIS_MODULE,
	.open = open_device,
	.release = release_device,
	.unlocked_ioctl = kobjc_ioctl,
	.mmap = kobjc_mmap,
	.fadvise = kobjc_fadvise,
	.show_fdinfo = show_fdinfo,
};

static struct class device_class = { .name = "kobjc" };
static int major;

/* Not a misc device: each fork opens it, and misc_open() takes a global mutex. */
static int __init add_device(void)
{
	int err;

	major = __register_chrdev(0, 0, 1, "kobjc", &file_operations);
	if (major < 0)
		return major;

	err = class_register(&device_class);
	if (!err) {
		err = PTR_ERR_OR_ZERO(device_create(
			&device_class, NULL, MKDEV(major, 0), NULL, "kobjc"));
		if (err)
			class_unregister(&device_class);
	}
	if (err)
		__unregister_chrdev(major, 0, 1, "kobjc");
	return err;
}
module_init(add_device);

static void __exit remove_device(void)
{
	device_destroy(&device_class, MKDEV(major, 0));
	class_unregister(&device_class);
	__unregister_chrdev(major, 0, 1, "kobjc");
}
module_exit(remove_device);

MODULE_DESCRIPTION("Objective-C runtime");
MODULE_LICENSE("GPL");
