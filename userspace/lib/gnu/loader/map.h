/* SPDX-License-Identifier: MIT */
/*
 * Telling the kernel what a source file brings, as a rule in one request. The caller
 * holds the table lock from the first addition to a batch until it has sent that.
 */
#ifndef KOBJC_GNU_LOADER_MAP_H
#define KOBJC_GNU_LOADER_MAP_H

#include "gnu/class/binary.h"
#include "gnu/class/selector.h"

/* All zeroes is an empty one. */
struct kobjc_batch {
	/* What the additions so far belong to. */
	const struct kobjc_binary *binary;
	/* Compiled selectors whose names are new. */
	struct kobjc_vector selectors;
	struct kobjc_vector nonlazy_classes;
	struct kobjc_class_desc *classes;
	struct kobjc_category_desc *categories;
	uint32_t class_count, category_count;
};

/* @table may be NULL, and ends with a selector that has no name. */
void kobjc_batch_add_selectors(struct kobjc_batch *batch,
			       struct objc_selector *table,
			       const struct kobjc_binary *binary);

/* For a class that is linked. */
void kobjc_batch_add_class(struct kobjc_batch *batch, Class cls,
			   const struct kobjc_binary *binary);
void kobjc_batch_add_category(struct kobjc_batch *batch,
			      const struct objc_category *category, Class cls,
			      const struct kobjc_binary *binary);

/* Leaves it empty. Until the runtime has started, the batch is kept for that. */
void kobjc_batch_send(struct kobjc_batch *batch);

/* The part of starting the runtime that sends those. It takes no lock. */
void kobjc_send_early_batches(void);

#endif /* KOBJC_GNU_LOADER_MAP_H */
