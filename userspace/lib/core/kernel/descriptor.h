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

/*
 * Gives the process a runtime whose arena is @size bytes at @arena. No other
 * thread may be sending a request.
 */
void kobjc_descriptor_set(int fd, uint64_t cookie, const void *arena,
			  uint64_t size);

/* The file descriptor as of the last request. */
int kobjc_descriptor(void);

/*
 * Returns what the ioctl does, or a negative errno. It replaces a file
 * descriptor that is lost. Safe in a signal handler.
 */
int kobjc_descriptor_send(unsigned long command, struct kobjc_header *request,
			  struct kobjc_obstacle *obstacle);

/*
 * Returns a file descriptor for what @mapping maps, whose runtime has @cookie,
 * or a negative errno. No other thread may be sending a request.
 */
int kobjc_descriptor_reclaim(const void *mapping, uint64_t cookie);

#endif /* KOBJC_CORE_KERNEL_DESCRIPTOR_H */
