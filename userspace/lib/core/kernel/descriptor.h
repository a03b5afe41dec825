/* SPDX-License-Identifier: MIT */
/*
 * The runtime's file descriptor. The program does not know of it, and so may
 * close it and use its number again at any time.
 */
#ifndef KOBJC_CORE_KERNEL_DESCRIPTOR_H
#define KOBJC_CORE_KERNEL_DESCRIPTOR_H

#include <stdint.h>

#include <linux/kobjc.h>

#define KOBJC_DEVICE "/dev/kobjc"

/* What kept a request from the module. There was nothing if @cause is NULL. */
struct kobjc_obstacle {
	const char *cause;
	/* A negative errno. */
	int error;
};

/* Returns a file descriptor that has no runtime, or a negative errno. */
int kobjc_descriptor_open(void);

/* For &kobjc_create.mailbox. */
uint64_t kobjc_descriptor_mailbox(void);

/* Gives the process a runtime. No other thread may be sending a request. */
void kobjc_descriptor_set(int fd, uint64_t cookie);

/* The file descriptor as of the last request. */
int kobjc_descriptor(void);

/* Returns what the ioctl does, or a negative errno. Safe in a signal handler. */
int kobjc_descriptor_send_to(int fd, unsigned long command,
			     struct kobjc_header *request);

/* Likewise, to the runtime's. One that is lost is reclaimed from @mapping. */
int kobjc_descriptor_send(unsigned long command, struct kobjc_header *request,
			  const void *mapping, struct kobjc_obstacle *obstacle);

/*
 * Returns a file descriptor for what @mapping maps, whose runtime has @cookie,
 * or a negative errno. No other thread may be sending a request.
 */
int kobjc_descriptor_reclaim(const void *mapping, uint64_t cookie);

#endif /* KOBJC_CORE_KERNEL_DESCRIPTOR_H */
