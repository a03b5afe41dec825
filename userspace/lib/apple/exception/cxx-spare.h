/* SPDX-License-Identifier: MIT */
/* For a process that has no C++ runtime, and can no longer open one. */
#ifndef KOBJC_APPLE_EXCEPTION_CXX_SPARE_H
#define KOBJC_APPLE_EXCEPTION_CXX_SPARE_H

#include "cxx-link.h"

extern const struct kobjc_cxx_symbols kobjc_spare_cxx;

#endif /* KOBJC_APPLE_EXCEPTION_CXX_SPARE_H */
