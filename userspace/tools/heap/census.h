/* SPDX-License-Identifier: MIT */
/* Counts the live instances of each class in a stopped process. */
#ifndef KOBJC_TOOLS_CENSUS_H
#define KOBJC_TOOLS_CENSUS_H

#include "base/tool.h"

/*
 * Returns "classes", in no order, and the totals; or NULL where list_blocks()
 * fails. @runtime is the process's, and stays open.
 */
json_t *take_census(pid_t pid, int runtime);

#endif /* KOBJC_TOOLS_CENSUS_H */
