/* SPDX-License-Identifier: MIT */
/* The calling thread's part in +initialize. */
#ifndef KOBJC_CORE_DISPATCH_INITIALIZE_H
#define KOBJC_CORE_DISPATCH_INITIALIZE_H

#include <linux/kobjc.h>

/* Makes the call that @reply asks for, and sets it up to report that. */
void kobjc_call_initialize(struct kobjc_lookup *reply, const void *sel);

/* Returns when it is worth asking again. */
void kobjc_wait_for_initialize(void *cls);

#endif /* KOBJC_CORE_DISPATCH_INITIALIZE_H */
