// SPDX-License-Identifier: GPL-2.0-only
/*
 * The file that KOBJC_IOC_TRACE returns. All that it allocates is charged to
 * the tracer. It holds no reference to the runtime, so it outlives the process
 * without keeping that, and tells its reader of the end.
 */

#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/log2.h>
#include <linux/module.h>
#include <linux/pid_namespace.h>
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "class/tracer.h"
#include "device.h"

/* Records go by way of the stack, since the reader's memory may fault for ever. */
static ssize_t copy_records(struct kobjc_tracer *tracer, char __user *to,
			    size_t size)
{
	char chunk[512];
	size_t done = 0;

	while (done < size && !kobjc_yield()) {
		unsigned int taken = kobjc_tracer_take(
			tracer, chunk, min(size - done, sizeof(chunk)));

		if (!taken)
			break;
		if (copy_to_user(to + done, chunk, taken))
			return -EFAULT;
		done += taken;
	}
	return done;
}

static ssize_t read_trace(struct file *file, char __user *to, size_t size,
			  loff_t *position)
{
	struct kobjc_tracer *tracer = file->private_data;

	for (;;) {
		bool stopped = kobjc_tracer_poll(tracer) & EPOLLHUP;
		ssize_t done = copy_records(tracer, to, size);

		if (done || stopped || !size)
			return done;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (signal_pending(current) ||
		    wait_event_interruptible(tracer->readers,
					     kobjc_tracer_poll(tracer)))
			return -ERESTARTSYS;
	}
}

static __poll_t poll_trace(struct file *file, poll_table *table)
{
	struct kobjc_tracer *tracer = file->private_data;

	poll_wait(file, &tracer->readers, table);
	return kobjc_tracer_poll(tracer);
}

static long control_trace(struct file *file, unsigned int command,
			  unsigned long arg)
{
	if (command != KOBJC_IOC_STOP_TRACE)
		return -ENOTTY;
	kobjc_tracer_stop(file->private_data);
	return 0;
}

/* Once it has stopped, the runtime's side uses nothing but the structure. */
static void free_tracer(struct kobjc_tracer *tracer)
{
	kobjc_tracer_stop(tracer);
	kvfree(tracer->records.kfifo.data);
	put_pid_ns(tracer->pid_ns);
	kvfree_rcu(tracer, rcu);
}

static int release_trace(struct inode *inode, struct file *file)
{
	free_tracer(file->private_data);
	return 0;
}

static const struct file_operations trace_operations = {
	.owner = THIS_MODULE,
	.read = read_trace,
	.poll = poll_trace,
	.unlocked_ioctl = control_trace,
	.release = release_trace,
};

/* With these, glob_match() can take time that grows with the cube of a length. */
static bool has_character_class(const char *text)
{
	for (; *text && *text != '['; text++)
		if (*text == '\\' && text[1])
			text++;
	return *text;
}

static int read_patterns(struct kobjc_patterns *patterns, u64 address,
			 struct kobjc_header *request)
{
	long length;

	if (!address)
		return 0;
	length = strncpy_from_user(patterns->lines, u64_to_user_ptr(address),
				   sizeof(patterns->lines));
	if (length < 0) {
		request->culprit = address;
		return -EFAULT;
	}
	if (length > KOBJC_MAX_NAME) {
		request->limit = KOBJC_LIMIT_NAME;
		request->culprit = KOBJC_MAX_NAME;
		return -E2BIG;
	}
	patterns->lines[length] = '\0';
	if (has_character_class(patterns->lines))
		return -EINVAL;
	patterns->size = length + 1;
	strreplace(patterns->lines, '\n', '\0');
	return 0;
}

static int prepare(struct kobjc_tracer *tracer, struct kobjc_trace *request)
{
	void *buffer;
	int err;

	err = read_patterns(&tracer->classes, request->class_name, &request->header) ?:
		      read_patterns(&tracer->selectors, request->selector_name,
				    &request->header);
	if (err)
		return err;

	buffer = kvmalloc(request->buffer_size, KOBJC_GFP);
	if (!buffer)
		return -ENOMEM;
	return kfifo_init(&tracer->records, buffer, request->buffer_size);
}

/* Returns a file that traces the runtime of @handle, or an error. */
struct file *kobjc_trace_open(struct kobjc_handle *handle,
			      struct kobjc_trace *request)
{
	struct kobjc_tracer *tracer;
	struct file *file;
	int err;

	/* An empty buffer has room for any message, and a loss before it. */
	BUILD_BUG_ON(KOBJC_MIN_TRACE_BUFFER < 2 * KOBJC_MAX_NAME + SZ_1K);

	if (request->reserved || !is_power_of_2(request->buffer_size) ||
	    request->buffer_size < KOBJC_MIN_TRACE_BUFFER ||
	    request->buffer_size > KOBJC_MAX_TRACE_BUFFER)
		return ERR_PTR(-EINVAL);

	tracer = kvzalloc(sizeof(*tracer), KOBJC_GFP);
	if (!tracer)
		return ERR_PTR(-ENOMEM);
	tracer->pid_ns = get_pid_ns(task_active_pid_ns(current));
	spin_lock_init(&tracer->lock);
	init_waitqueue_head(&tracer->readers);

	err = prepare(tracer, request);
	file = err ? ERR_PTR(err) :
		     anon_inode_getfile("[kobjc-trace]", &trace_operations,
					tracer, O_RDONLY);
	if (IS_ERR(file)) {
		free_tracer(tracer);
		return file;
	}

	err = kobjc_handle_trace(handle, tracer, &request->header);
	if (err) {
		fput(file);
		return ERR_PTR(err);
	}
	return file;
}
