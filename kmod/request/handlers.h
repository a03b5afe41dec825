/* SPDX-License-Identifier: GPL-2.0-only */
/* The handlers of most requests. The caller has called kobjc_lock(). */
#ifndef KOBJC_HANDLERS_H
#define KOBJC_HANDLERS_H

#include "base/runtime.h"

/* map_images.c and unmap_image.c */
int kobjc_map_images(struct kobjc_runtime *rt,
		     struct kobjc_map_images *request);
int kobjc_unmap_image(struct kobjc_runtime *rt,
		      struct kobjc_unmap_image *request);

/* query.c: requests that describe classes */
int kobjc_get_class(struct kobjc_runtime *rt, struct kobjc_get_class *request);
int kobjc_list(struct kobjc_runtime *rt, struct kobjc_list *request);

/* pair.c: classes that are made at run time */
int kobjc_allocate_pair(struct kobjc_runtime *rt,
			struct kobjc_allocate_pair *request);
int kobjc_register_pair(struct kobjc_runtime *rt,
			struct kobjc_register_pair *request);
int kobjc_dispose_pair(struct kobjc_runtime *rt, struct kobjc_subject *request);
int kobjc_duplicate(struct kobjc_runtime *rt, struct kobjc_duplicate *request);

/* change.c: requests that change a class */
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

#endif /* KOBJC_HANDLERS_H */
