/* SPDX-License-Identifier: MIT */
/* The subcommands that describe a process's classes. Each returns its exit status. */
#ifndef KOBJC_TOOLS_INSPECT_H
#define KOBJC_TOOLS_INSPECT_H

#include "base/tool.h"

int run_ps(const struct options *options);
int run_classes(const struct options *options);
int run_class(const struct options *options);
int run_caches(const struct options *options);
int run_changes(const struct options *options);

#endif /* KOBJC_TOOLS_INSPECT_H */
