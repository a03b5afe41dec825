/* SPDX-License-Identifier: MIT */
/* The subcommands that look at threads' stacks. Each returns its exit status. */
#ifndef KOBJC_TOOLS_SAMPLE_H
#define KOBJC_TOOLS_SAMPLE_H

#include "base/tool.h"

int run_sample(const struct options *options);
int run_stacks(const struct options *options);

#endif /* KOBJC_TOOLS_SAMPLE_H */
