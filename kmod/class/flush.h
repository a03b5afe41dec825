/* SPDX-License-Identifier: GPL-2.0-only */
/* What a change does to the caches. Each of these blocks readers. */
#ifndef KOBJC_FLUSH_H
#define KOBJC_FLUSH_H

#include "class.h"

void kobjc_flush_class(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_flush_tree(struct kobjc_runtime *rt, struct kobjc_class *top);
void kobjc_flush_failures(struct kobjc_runtime *rt, struct kobjc_class *top);
void kobjc_flush_traced(struct kobjc_runtime *rt);
void kobjc_update_caches(struct kobjc_runtime *rt,
			 const struct kobjc_method_ref *methods,
			 unsigned int count);

#endif /* KOBJC_FLUSH_H */
