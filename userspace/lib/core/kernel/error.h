/* SPDX-License-Identifier: MIT */
/* Saying why the module has refused a request. */
#ifndef KOBJC_CORE_KERNEL_ERROR_H
#define KOBJC_CORE_KERNEL_ERROR_H

#include <linux/kobjc.h>

#define KOBJC_CAUSE_SIZE 160

/* Says in words why the kernel refused @request. */
void kobjc_describe_error(char cause[KOBJC_CAUSE_SIZE], int error,
			  const struct kobjc_header *request);

#endif /* KOBJC_CORE_KERNEL_ERROR_H */
