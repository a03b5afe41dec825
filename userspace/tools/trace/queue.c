// SPDX-License-Identifier: MIT

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "queue.h"

#define MAX_BACKLOG (32 << 20)

static ssize_t enqueue(void *cookie, const char *bytes, size_t size)
{
	struct queue *queue = cookie;

	pthread_mutex_lock(&queue->lock);
	if (queue->size + size > queue->room) {
		queue->room = 2 * (queue->size + size);
		queue->bytes = reallocate(queue->bytes, queue->room);
	}
	memcpy(queue->bytes + queue->size, bytes, size);
	queue->size += size;
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_signal(&queue->has_work);
	return (ssize_t)size;
}

/* Returns all that is queued, to free(); or NULL at the end. */
static char *dequeue(struct queue *queue, size_t *size)
{
	char *bytes;

	pthread_mutex_lock(&queue->lock);
	while (!queue->size && !queue->closed)
		pthread_cond_wait(&queue->has_work, &queue->lock);
	bytes = queue->bytes;
	*size = queue->size;
	queue->bytes = NULL;
	queue->size = 0;
	queue->room = 0;
	pthread_mutex_unlock(&queue->lock);
	return bytes;
}

static void *write_all(void *cookie)
{
	struct queue *queue = cookie;
	size_t size;

	for (char *bytes; (bytes = dequeue(queue, &size)); free(bytes)) {
		ssize_t written = 0;

		for (size_t done = 0; done < size && written >= 0;
		     done += written)
			written = write(queue->fd, bytes + done, size - done);
		if (written < 0 && queue->name)
			fail(errno, "cannot write %s", queue->name);
	}
	return NULL;
}

void open_queue(struct queue *queue, int fd, const char *name)
{
	pthread_attr_t attributes;
	sigset_t blocked;
	int error;

	*queue = (struct queue){
		.stream = fopencookie(
			queue, "w",
			(cookie_io_functions_t){ .write = enqueue }),
		.fd = fd,
		.name = name,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.has_work = PTHREAD_COND_INITIALIZER,
	};
	if (!queue->stream)
		fail(0, "out of memory");

	/* Signals are for the main thread's signalfd, but for a closed pipe's. */
	sigfillset(&blocked);
	sigdelset(&blocked, SIGPIPE);
	pthread_attr_init(&attributes);
	pthread_attr_setsigmask_np(&attributes, &blocked);
	error = pthread_create(&queue->writer, &attributes, write_all, queue);
	pthread_attr_destroy(&attributes);
	if (error)
		fail(error, "cannot start a thread");
}

bool queue_is_full(struct queue *queue)
{
	bool is_full;

	pthread_mutex_lock(&queue->lock);
	is_full = queue->size > MAX_BACKLOG;
	pthread_mutex_unlock(&queue->lock);
	return is_full;
}

void close_queue(struct queue *queue, bool hurry)
{
	struct timespec deadline;

	fclose(queue->stream);
	pthread_mutex_lock(&queue->lock);
	queue->closed = true;
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_signal(&queue->has_work);

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec++;
	if (pthread_timedjoin_np(queue->writer, NULL, hurry ? &deadline : NULL))
		_exit(128 + SIGTERM);
}
