/* SPDX-License-Identifier: MIT */
/* kobjc heap. Returns the exit status. */
#ifndef KOBJC_TOOLS_HEAP_H
#define KOBJC_TOOLS_HEAP_H

#include "base/tool.h"

int run_heap(const struct options *options);

#endif /* KOBJC_TOOLS_HEAP_H */
