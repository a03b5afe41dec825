/* SPDX-License-Identifier: MIT */
/* Adding classes and categories. The caller holds the table lock. */
#ifndef KOBJC_GNU_LOADER_DEFINE_H
#define KOBJC_GNU_LOADER_DEFINE_H

#include "map.h"

/* Makes @cls one that can be found by its name, which no other has. */
void kobjc_declare_class(Class cls);

/* Completes it. @superclass is linked, or NULL for a root. */
void kobjc_define_class(struct kobjc_batch *batch, Class cls, Class superclass,
			const struct kobjc_binary *binary);

void kobjc_define_category(struct kobjc_batch *batch,
			   struct objc_category *category, Class cls,
			   const struct kobjc_binary *binary);

/* Notes a method that @meta has gained. Returns false if it had one of that name. */
bool kobjc_note_class_method(Class meta, Method method);

#endif /* KOBJC_GNU_LOADER_DEFINE_H */
