// SPDX-License-Identifier: GPL-2.0-only
/* Copies requests in and out, and decides who may send them. */

#include <linux/anon_inodes.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/magic.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "device.h"
#include "request/inspect.h"
#include "request/lookup.h"
#include "request/request.h"

static unsigned int max_memory_mb = KOBJC_DEFAULT_MEMORY_MB;
module_param(max_memory_mb, uint, 0644);
MODULE_PARM_DESC(max_memory_mb,
		 "Kernel memory that each new runtime may use, in MiB");

static int read_user(void *to, u64 from, size_t size)
{
	return copy_from_user(to, u64_to_user_ptr(from), size) ? -EFAULT : 0;
}

static int write_user(u64 to, const void *from, size_t size)
{
	return copy_to_user(u64_to_user_ptr(to), from, size) ? -EFAULT : 0;
}

static long read_user_string(char *to, u64 from, size_t size)
{
	return strncpy_from_user(to, u64_to_user_ptr(from), size);
}

/* Only the address space that a handle belongs to ever gets this far. */
static const struct kobjc_process_ops user_ops = {
	.read = read_user,
	.write = write_user,
	.read_string = read_user_string,
};

static int copy_request(union kobjc_request *request, u64 arg,
			const struct kobjc_request_format *format)
{
	if (read_user(request, arg, format->size))
		return -EFAULT;
	if (request->header.size != format->size ||
	    request->header.flags & ~format->flags)
		return -EINVAL;

	request->header.status = 0;
	request->header.limit = KOBJC_LIMIT_NONE;
	request->header.culprit = 0;
	/* Find out before acting whether the reply can be delivered. */
	return write_user(arg, request, format->size);
}

/* Takes over @handle, whatever the outcome. */
static int set_handle(struct file *file, struct kobjc_handle *handle)
{
	struct kobjc_file *data = file->private_data;

	handle->mapping = &data->mapping;
	if (cmpxchg(&data->handle, NULL, handle)) {
		kobjc_handle_free(handle);
		return -EBUSY;
	}
	return 0;
}

static int create(struct file *file, struct kobjc_create *request)
{
	unsigned long max_bytes =
		(unsigned long)READ_ONCE(max_memory_mb) * SZ_1M;
	struct kobjc_handle *handle;

	if (kobjc_file_handle(file))
		return -EBUSY;

	handle = kobjc_handle_create(request, &user_ops, max_bytes);
	if (IS_ERR(handle))
		return PTR_ERR(handle);
	kobjc_handle_bind(handle);
	atomic_long_inc(&handle->entries);
	return set_handle(file, handle);
}

/* Returns a new file of this device that has a clone of @file's handle. */
static struct file *clone_file(struct file *file, struct kobjc_clone *request)
{
	struct kobjc_handle *handle;
	const struct cred *own;
	struct file *copy;

	handle = kobjc_handle_clone(kobjc_file_handle(file), request);
	if (IS_ERR(handle))
		return ERR_CAST(handle);

	/* The process may have entered a sandbox since it opened the device. */
	own = override_creds(file->f_cred);
	copy = file_clone_open(file);
	revert_creds(own);

	if (IS_ERR(copy))
		kobjc_handle_free(handle);
	else
		set_handle(copy, handle);
	return copy;
}

static int park_clone(struct file *file, struct kobjc_clone *request)
{
	struct kobjc_file *data = file->private_data;
	struct file *copy = clone_file(file, request);

	if (IS_ERR(copy))
		return PTR_ERR(copy);
	copy = xchg(&data->parked, copy);
	if (copy)
		fput(copy);
	return 0;
}

/*
 * No module can make the ptrace check itself. But opening /proc/PID/mem has made
 * it, with the security modules' part, and has left the address space in the file.
 */
static bool is_memory_of(const struct mm_struct *mm, int fd)
{
	struct file *file = fget(fd);
	bool matches;

	if (!file)
		return false;
	matches = file_inode(file)->i_sb->s_magic == PROC_SUPER_MAGIC &&
		  !strcmp(file->f_path.dentry->d_name.name, "mem") &&
		  file->private_data == mm;
	fput(file);
	return matches;
}

static const struct file_operations observer_operations;

/* An observer's private data is a reference to the runtime's own file. */
static struct file *open_observer(struct file *file,
				  struct kobjc_observe *request)
{
	struct mm_struct *owner = READ_ONCE(kobjc_file_handle(file)->mm);
	struct file *observer;

	if (request->reserved)
		return ERR_PTR(-EINVAL);
	if (!owner ||
	    (owner != current->mm && !is_memory_of(owner, request->memory_fd)))
		return ERR_PTR(-EPERM);

	observer = anon_inode_getfile("[kobjc-observer]", &observer_operations,
				      file, O_RDONLY);
	if (!IS_ERR(observer))
		get_file(file);
	return observer;
}

/* Replies by itself, since an installed file descriptor cannot be taken back. */
static int open_file(struct file *file, unsigned int command,
		     union kobjc_request *request, u64 arg)
{
	int fd = get_unused_fd_flags(O_CLOEXEC);
	struct file *new;
	int err;

	if (fd < 0)
		return fd;

	if (command == KOBJC_IOC_CLONE)
		new = clone_file(file, &request->clone);
	else if (command == KOBJC_IOC_OBSERVE)
		new = open_observer(file, &request->observe);
	else
		new = kobjc_trace_open(kobjc_file_handle(file),
				       &request->trace);
	err = PTR_ERR_OR_ZERO(new);
	if (write_user(arg, request, request->header.size))
		err = -EFAULT;
	if (err) {
		if (!IS_ERR(new))
			fput(new);
		put_unused_fd(fd);
		return err;
	}
	fd_install(fd, new);
	return fd;
}

/* The caller's memory may fault for ever, so it is written without the lock. */
static int inspect(struct kobjc_handle *handle, struct kobjc_inspect *request)
{
	void *records = kobjc_inspect(handle, request);
	int err;

	if (IS_ERR_OR_NULL(records))
		return PTR_ERR_OR_ZERO(records);

	err = write_user(request->records, records, request->size);
	if (err)
		request->header.culprit = request->records;
	kvfree(records);
	return err;
}

static bool is_observation(unsigned int command)
{
	return command == KOBJC_IOC_INSPECT || command == KOBJC_IOC_TRACE;
}

/* Who may send @command to the runtime's own file, which a child can inherit. */
static int admit(struct kobjc_handle *handle, unsigned int command,
		 const struct kobjc_header *header)
{
	struct mm_struct *owner;

	if (command == KOBJC_IOC_CREATE)
		return 0;
	if (!handle)
		return -ENXIO;
	if (command == KOBJC_IOC_OBSERVE)
		return 0;

	/* Whoever holds a clone that has no owner could as well adopt it. */
	owner = READ_ONCE(handle->mm);
	if (command == KOBJC_IOC_INSPECT && !owner)
		return 0;
	if (is_observation(command))
		return owner == current->mm ? 0 : -EPERM;

	if (header->cookie != handle->cookie)
		return -ESTALE;
	if (command != KOBJC_IOC_ADOPT && owner != current->mm)
		return -EPERM;
	atomic_long_inc(&handle->entries);
	return 0;
}

/* Another version's request may have another size, but has this field. */
static int check_version(unsigned long arg)
{
	struct kobjc_create __user *request = (void __user *)arg;
	u32 version;

	if (get_user(version, &request->abi_version))
		return -EFAULT;
	return version == KOBJC_ABI_VERSION ? 0 : -EPROTONOSUPPORT;
}

static long serve(struct file *file, unsigned int command, unsigned long arg,
		  bool for_observer)
{
	struct kobjc_handle *handle = kobjc_file_handle(file);
	const struct kobjc_request_format *format;
	union kobjc_request request;
	int err;

	format = kobjc_request_format(command);
	if (!format)
		return -ENOTTY;
	err = command == KOBJC_IOC_CREATE ? check_version(arg) : 0;
	if (!err)
		err = copy_request(&request, arg, format);
	if (!err && !for_observer)
		err = admit(handle, command, &request.header);
	if (err)
		return err;

	if (command == KOBJC_IOC_OBSERVE || command == KOBJC_IOC_TRACE ||
	    (command == KOBJC_IOC_CLONE &&
	     !(request.header.flags & KOBJC_CLONE_PARK)))
		return open_file(file, command, &request, arg);

	if (command == KOBJC_IOC_CREATE)
		err = create(file, &request.create);
	else if (command == KOBJC_IOC_INSPECT)
		err = inspect(handle, &request.inspect);
	else if (command == KOBJC_IOC_CLONE)
		err = park_clone(file, &request.clone);
	else
		err = kobjc_handle_run(handle, command, &request);

	if (command == KOBJC_IOC_LOOKUP && !err)
		atomic_long_inc(kobjc_lookup_took_lock(&request.lookup) ?
					&handle->locked_lookups :
					&handle->rcu_lookups);
	return write_user(arg, &request, format->size) ?: err;
}

long kobjc_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	if (command == KOBJC_IOC_ABI_VERSION)
		return KOBJC_ABI_VERSION;
	return serve(file, command, arg, false);
}

static long observer_ioctl(struct file *observer, unsigned int command,
			   unsigned long arg)
{
	if (!is_observation(command))
		return -ENOTTY;
	return serve(observer->private_data, command, arg, true);
}

static void show_observed(struct seq_file *seq, struct file *observer)
{
	struct file *file = observer->private_data;

	file->f_op->show_fdinfo(seq, file);
}

static int release_observer(struct inode *inode, struct file *observer)
{
	fput(observer->private_data);
	return 0;
}

static const struct file_operations observer_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = observer_ioctl,
	.show_fdinfo = show_observed,
	.release = release_observer,
};
