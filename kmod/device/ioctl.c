// SPDX-License-Identifier: GPL-2.0-only
/* Copies requests in and out, and decides who may send them. */

#include <linux/file.h>
#include <linux/moduleparam.h>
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

static int copy_reply(u64 arg, const union kobjc_request *request,
		      const struct kobjc_request_format *format)
{
	return write_user(arg, request, format->size);
}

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
	return copy_reply(arg, request, format);
}

static int check_caller(const struct kobjc_handle *handle, unsigned int command,
			const struct kobjc_header *header)
{
	if (!handle)
		return -ENXIO;
	if (header->cookie != handle->cookie)
		return -ESTALE;
	if (command != KOBJC_IOC_ADOPT && READ_ONCE(handle->mm) != current->mm)
		return -EPERM;
	return 0;
}

/* Takes over the caller's reference to @handle, whatever the outcome. */
static int set_handle(struct file *file, struct kobjc_handle *handle)
{
	if (cmpxchg(&file->private_data, NULL, handle)) {
		kobjc_handle_put(handle);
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

static int attach(struct file *file, struct kobjc_attach *request)
{
	struct kobjc_handle *handle = kobjc_mapping_get(request->arena);
	int err;

	if (IS_ERR(handle))
		return PTR_ERR(handle);

	err = check_caller(handle, KOBJC_IOC_ATTACH, &request->header);
	if (err) {
		kobjc_handle_put(handle);
		return err;
	}
	return set_handle(file, handle);
}

/* Returns a new file of this device that has a clone of @file's handle. */
static struct file *clone_file(struct file *file, struct kobjc_clone *request)
{
	struct kobjc_handle *handle;
	struct file *copy;

	handle = kobjc_handle_clone(kobjc_file_handle(file), request);
	if (IS_ERR(handle))
		return ERR_CAST(handle);

	/* Asks no permission, which a daemon may have given up by now. */
	copy = file_clone_open(file);
	if (IS_ERR(copy)) {
		kobjc_handle_put(handle);
		return copy;
	}
	copy->private_data = handle;
	return copy;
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
	else
		new = kobjc_trace_open(kobjc_file_handle(file),
				       &request->trace);
	err = PTR_ERR_OR_ZERO(new);
	if (copy_reply(arg, request, kobjc_request_format(command)))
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

static int park_clone(struct file *file, struct kobjc_clone *request)
{
	struct file *copy = clone_file(file, request);
	int err;

	if (IS_ERR(copy))
		return PTR_ERR(copy);
	err = kobjc_park(copy);
	fput(copy);
	return err;
}

/* The caller's memory may fault for ever, so it is written without the lock. */
static int inspect(struct file *file, struct kobjc_inspect *request)
{
	struct kobjc_handle *handle = kobjc_file_handle(file);
	void *records;
	int err;

	if (!handle)
		return -ENXIO;

	records = kobjc_inspect(handle, request);
	if (IS_ERR_OR_NULL(records))
		return PTR_ERR_OR_ZERO(records);

	err = write_user(request->records, records, request->size);
	if (err)
		request->header.culprit = request->records;
	kvfree(records);
	return err;
}

long kobjc_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	const struct kobjc_request_format *format;
	struct kobjc_handle *handle;
	union kobjc_request request;
	int err;

	if (command == KOBJC_IOC_ABI_VERSION)
		return KOBJC_ABI_VERSION;

	format = kobjc_request_format(command);
	if (!format)
		return -ENOTTY;
	err = copy_request(&request, arg, format);
	if (err)
		return err;

	if (command == KOBJC_IOC_CREATE) {
		err = create(file, &request.create);
	} else if (command == KOBJC_IOC_ATTACH) {
		err = attach(file, &request.attach);
	} else if (command == KOBJC_IOC_INSPECT) {
		err = inspect(file, &request.inspect);
	} else if (command == KOBJC_IOC_TRACE) {
		/* The module cannot ask for the right to ptrace: pidfd_getfd() did. */
		if (kobjc_file_handle(file))
			return open_file(file, command, &request, arg);
		err = -ENXIO;
	} else {
		handle = kobjc_file_handle(file);
		err = check_caller(handle, command, &request.header);
		if (err)
			return err;

		atomic_long_inc(&handle->entries);
		if (command != KOBJC_IOC_CLONE)
			err = kobjc_handle_run(handle, command, &request);
		else if (request.header.flags & KOBJC_CLONE_PARK)
			err = park_clone(file, &request.clone);
		else
			return open_file(file, command, &request, arg);
		if (command == KOBJC_IOC_LOOKUP && !err)
			atomic_long_inc(
				kobjc_lookup_took_lock(&request.lookup) ?
					&handle->locked_lookups :
					&handle->rcu_lookups);
	}
	if (copy_reply(arg, &request, format))
		return -EFAULT;
	return err;
}
