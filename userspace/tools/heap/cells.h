/* SPDX-License-Identifier: MIT */
/* Lists the cells of libkobjc's object heap in a stopped process. */
#ifndef KOBJC_TOOLS_CELLS_H
#define KOBJC_TOOLS_CELLS_H

#include "target/maps.h"

/* @isa is the cell's first word, which is zero while it is free. */
typedef void cell_fn(void *context, uint64_t isa, uint64_t size);

void list_cells(pid_t pid, const struct maps *maps, cell_fn *found,
		void *context);

#endif /* KOBJC_TOOLS_CELLS_H */
