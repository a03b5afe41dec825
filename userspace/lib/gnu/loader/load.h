/* SPDX-License-Identifier: MIT */
/* Running +load methods. */
#ifndef KOBJC_GNU_LOADER_LOAD_H
#define KOBJC_GNU_LOADER_LOAD_H

#include "core/base/vector.h"
#include "gnu/abi/abi.h"

/*
 * The classes for which @modules, oldest first, have brought +load methods, in the
 * order of the calls. The caller holds the table lock, and no superclass is absent.
 */
struct kobjc_vector kobjc_order_loads(const struct kobjc_vector *modules);

/* Runs the +load of @cls, then those of its categories. The caller holds no lock. */
void kobjc_run_loads(Class cls);

#endif /* KOBJC_GNU_LOADER_LOAD_H */
