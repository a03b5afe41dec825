/* SPDX-License-Identifier: MIT */
/* kobjc profile. Returns the exit status. */
#ifndef KOBJC_TOOLS_PROFILE_H
#define KOBJC_TOOLS_PROFILE_H

#include "base/tool.h"

int run_profile(const struct options *options);

#endif /* KOBJC_TOOLS_PROFILE_H */
