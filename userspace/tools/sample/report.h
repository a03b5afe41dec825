/* SPDX-License-Identifier: MIT */
/* The formats of "kobjc sample". Each takes a recording whose calls are merged. */
#ifndef KOBJC_TOOLS_REPORT_H
#define KOBJC_TOOLS_REPORT_H

#include "calls.h"

/* Adds the totals, the tree and the list of functions to @document. */
void describe_recording(const struct recording *recording, json_t *document);
void print_recording(FILE *out, const json_t *document);

/* A line for each stack, as flamegraph.pl reads them. */
void print_folded(FILE *out, const struct recording *recording);
/* In the Trace Event Format, which Perfetto and speedscope open. Sorts the samples. */
void print_trace_events(FILE *out, struct recording *recording);

#endif /* KOBJC_TOOLS_REPORT_H */
