/* SPDX-License-Identifier: MIT */
/* The tables that the kernel offers, for all threads or for this one alone. */
#ifndef KOBJC_CORE_DISPATCH_OFFER_H
#define KOBJC_CORE_DISPATCH_OFFER_H

#include <linux/kobjc.h>

/* The caller has seen to the fork gate. */
void kobjc_take_offers(const struct kobjc_lookup *reply);

/* A table that this thread alone may use, or NULL. */
const struct kobjc_table *kobjc_private_table(void *cls);

/*
 * Before each +initialize that this thread runs, and once the kernel has heard
 * of its end. Any sooner, another thread could use the class and then fork a
 * child in which the call is stranded.
 */
void kobjc_begin_private_tables(void *cls);
void kobjc_end_private_tables(void *cls);

#endif /* KOBJC_CORE_DISPATCH_OFFER_H */
