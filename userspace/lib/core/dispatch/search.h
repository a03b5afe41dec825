/* SPDX-License-Identifier: MIT */
/* Having the kernel search for a method. */
#ifndef KOBJC_CORE_DISPATCH_SEARCH_H
#define KOBJC_CORE_DISPATCH_SEARCH_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/kobjc.h>

/*
 * Sends @request, waiting for other threads' +initialize, until the reply is an
 * answer or a call for the caller to make. Takes the tables that it offers.
 * With KOBJC_LOOKUP_METHOD the reply may be a memoized one, which has no IMP.
 * Returns whether its class information may be stored: during a fork it may not.
 */
bool kobjc_search(struct kobjc_lookup *request);

/* What stands for @sel in the journal, which does not know a kept one. */
uintptr_t kobjc_subject_of(const void *sel);

#endif /* KOBJC_CORE_DISPATCH_SEARCH_H */
