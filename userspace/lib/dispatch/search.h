/* SPDX-License-Identifier: MIT */
/* Having the kernel search for a method. */
#ifndef KOBJC_DISPATCH_SEARCH_H
#define KOBJC_DISPATCH_SEARCH_H

#include <stdbool.h>

#include <linux/kobjc.h>

/*
 * Sends @request, waiting for other threads' +initialize, until the reply is an
 * answer or a call for the caller to make. Returns whether the reply's table and
 * class information may be stored: during a fork they may not.
 */
bool kobjc_search(struct kobjc_lookup *request);

#endif /* KOBJC_DISPATCH_SEARCH_H */
