/* SPDX-License-Identifier: GPL-2.0-only */
/* The +initialize state machine. Under the runtime's lock, except the wait. */
#ifndef KOBJC_INITIALIZE_H
#define KOBJC_INITIALIZE_H

#include "class.h"

enum kobjc_init_state kobjc_initialize_peek(const struct kobjc_class *meta);
bool kobjc_initialize_is_done(struct kobjc_class *cls);
u64 kobjc_initialize_holder(struct kobjc_class *cls);
int kobjc_initialize_step(struct kobjc_runtime *rt, struct kobjc_class *cls,
			  struct kobjc_lookup *request);
int kobjc_initialize_report(struct kobjc_runtime *rt, u64 address);
void kobjc_initialize_forget(struct kobjc_runtime *rt,
			     struct kobjc_class *meta);
void kobjc_initialize_clone(struct kobjc_runtime *to,
			    struct kobjc_runtime *from,
			    struct kobjc_class *copy, struct kobjc_class *meta);
void kobjc_initialize_adopt(struct kobjc_class *meta);

int kobjc_wait(struct kobjc_runtime *rt, struct kobjc_subject *request);

#endif /* KOBJC_INITIALIZE_H */
