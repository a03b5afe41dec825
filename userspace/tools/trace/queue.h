/* SPDX-License-Identifier: MIT */
/*
 * A stream whose writes never block, since traced processes may be waiting for us.
 * A thread does the real writing. O_NONBLOCK would not do: the command may share
 * the file.
 */
#ifndef KOBJC_TOOLS_QUEUE_H
#define KOBJC_TOOLS_QUEUE_H

#include <pthread.h>

#include "base/tool.h"

struct queue {
	FILE *stream;
	int fd;
	/* For the message that a failure ends us with. With NULL, it is ignored. */
	const char *name;
	pthread_t writer;
	/* Guards the rest. */
	pthread_mutex_t lock;
	pthread_cond_t has_work;
	char *bytes;
	size_t size;
	size_t room;
	bool closed;
};

/* @queue must not move. */
void open_queue(struct queue *queue, int fd, const char *name);
/* It still takes more, but the reader is so far behind that it should not get any. */
bool queue_is_full(struct queue *queue);
/* Waits for the reader. With @hurry, a second without the end kills us. */
void close_queue(struct queue *queue, bool hurry);

#endif /* KOBJC_TOOLS_QUEUE_H */
