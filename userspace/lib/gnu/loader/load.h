/* SPDX-License-Identifier: MIT */
/* Running +load methods. The caller holds the runtime mutex. */
#ifndef KOBJC_GNU_LOADER_LOAD_H
#define KOBJC_GNU_LOADER_LOAD_H

#include "core/base/vector.h"
#include "map.h"

/* The +load among @class_methods, or NULL. */
Method kobjc_find_load(struct kobjc_method_list *class_methods);

/* Queues the +load of a definition that has one. */
void kobjc_queue_load(const struct kobjc_definition *definition);

/*
 * Runs what is queued, once @modules, oldest first, have brought every missing
 * superclass. The caller does not hold the table lock.
 */
void kobjc_run_loads(const struct kobjc_vector *modules);

#endif /* KOBJC_GNU_LOADER_LOAD_H */
