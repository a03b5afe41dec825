/* SPDX-License-Identifier: MIT */
/* kobjc trace. Returns the exit status. */
#ifndef KOBJC_TOOLS_TRACE_H
#define KOBJC_TOOLS_TRACE_H

#include "base/tool.h"

int run_trace(const struct options *options);

#endif /* KOBJC_TOOLS_TRACE_H */
