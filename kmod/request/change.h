/* SPDX-License-Identifier: GPL-2.0-only */
/* Requests that change a class. All under the runtime's lock. */
#ifndef KOBJC_CHANGE_H
#define KOBJC_CHANGE_H

#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

int kobjc_add_method(struct kobjc_runtime *rt,
		     struct kobjc_add_method *request);
int kobjc_add_lists(struct kobjc_runtime *rt, struct kobjc_add_lists *request);
int kobjc_method_imp(struct kobjc_runtime *rt,
		     struct kobjc_method_imp *request);
int kobjc_set_superclass(struct kobjc_runtime *rt,
			 struct kobjc_set_superclass *request);
int kobjc_set_version(struct kobjc_runtime *rt,
		      struct kobjc_set_version *request);
int kobjc_flush(struct kobjc_runtime *rt, struct kobjc_subject *request);

#endif /* KOBJC_CHANGE_H */
