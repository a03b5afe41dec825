/* SPDX-License-Identifier: MIT */
/* The calling thread's part in +initialize. */
#ifndef KOBJC_DISPATCH_INITIALIZE_H
#define KOBJC_DISPATCH_INITIALIZE_H

#include <linux/kobjc.h>

/* Makes the call that @reply asks for, and sets it up to report that. */
void kobjc_call_initialize(struct kobjc_lookup *reply, const void *sel);

/* Returns when it is worth asking again. */
void kobjc_wait_for_initialize(void *cls);

/* Tables that this thread alone may use, until a +initialize of its ends. */
const struct kobjc_table *kobjc_private_table(void *cls);
void kobjc_keep_private_table(void *cls, const struct kobjc_table *table);

#endif /* KOBJC_DISPATCH_INITIALIZE_H */
