/* SPDX-License-Identifier: MIT */
/* Checking what the compiler has emitted. */
#ifndef KOBJC_GNU_LOADER_VALIDATE_H
#define KOBJC_GNU_LOADER_VALIDATE_H

#include "gnu/abi/abi.h"
#include "gnu/class/binary.h"

/* Ends the process, with one line that says why, unless @module is sound. */
void kobjc_validate_module(const struct kobjc_module *module,
			   const struct kobjc_binary *binary);

#endif /* KOBJC_GNU_LOADER_VALIDATE_H */
