/* SPDX-License-Identifier: GPL-2.0-only */
/* A runtime, described for a caller that need not be its process. */
#ifndef KOBJC_INSPECT_H
#define KOBJC_INSPECT_H

#include <uapi/linux/kobjc.h>

struct kobjc_handle;

void *kobjc_inspect(struct kobjc_handle *handle, struct kobjc_inspect *request);

#endif /* KOBJC_INSPECT_H */
