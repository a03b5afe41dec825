/* SPDX-License-Identifier: MIT */
/* A launch in the Trace Event Format, which Perfetto opens. */
#ifndef KOBJC_TOOLS_TIMELINE_H
#define KOBJC_TOOLS_TIMELINE_H

#include "launch.h"

/* The calls must still be in the order in which they began. */
void print_timeline(FILE *stream, const struct launch *launch,
		    const char *program);

#endif /* KOBJC_TOOLS_TIMELINE_H */
