/* SPDX-License-Identifier: GPL-2.0-only */
/* Requests, once they have been copied into the kernel. */
#ifndef KOBJC_REQUEST_H
#define KOBJC_REQUEST_H

#include <linux/types.h>
#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

/**
 * struct kobjc_request_format - What a command accepts
 * @size: Of its request.
 * @flags: All that it knows.
 */
struct kobjc_request_format {
	u32 size;
	u32 flags;
};

const struct kobjc_request_format *kobjc_request_format(unsigned int command);
int kobjc_request_run(struct kobjc_runtime *rt, unsigned int command,
		      union kobjc_request *request);

#endif /* KOBJC_REQUEST_H */
