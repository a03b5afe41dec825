/* SPDX-License-Identifier: MIT */
/* Telling the kernel about modules, many in one request. */
#ifndef KOBJC_GNU_LOADER_MAP_H
#define KOBJC_GNU_LOADER_MAP_H

#include "gnu/abi/abi.h"
#include "gnu/class/binary.h"
#include "gnu/class/selector.h"

/* A class, or one of its categories. */
struct kobjc_definition {
	Class cls;
	/* NULL for the class itself. */
	struct objc_category *category;
	const struct kobjc_binary *binary;
	struct kobjc_method_list *instance_methods;
	struct kobjc_method_list *class_methods;
	/* Its own +load, or NULL. */
	Method load;
};

/* The caller of these five holds the table lock. */

void kobjc_queue_selectors(struct objc_selector *selectors,
			   const struct kobjc_binary *binary);
void kobjc_queue_definition(const struct kobjc_definition *definition);

/* For a method that @cls lacks, and that no send can find without a miss. */
void kobjc_queue_method(Class cls, Method method);

/* Links @cls. Without one of its ancestors that is fatal. */
void kobjc_require_ancestors(Class cls);

/* Maps all that is queued, except what waits for a superclass. */
void kobjc_map_queued(void);

/*
 * What any request about @cls needs first. Returns the kernel's selector for
 * @sel, which may be NULL. Takes the table lock if there is work to do.
 */
uintptr_t kobjc_prepare_request(Class cls, SEL sel);

#endif /* KOBJC_GNU_LOADER_MAP_H */
