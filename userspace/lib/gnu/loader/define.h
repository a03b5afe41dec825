/* SPDX-License-Identifier: MIT */
/* Adding classes and categories. The caller holds both locks. */
#ifndef KOBJC_GNU_LOADER_DEFINE_H
#define KOBJC_GNU_LOADER_DEFINE_H

#include "gnu/abi/abi.h"
#include "gnu/class/binary.h"

/* Returns false, and does nothing, if another class has the name. */
bool kobjc_define_class(Class cls, const struct kobjc_binary *binary);

void kobjc_define_category(struct objc_category *category, Class cls,
			   const struct kobjc_binary *binary);

#endif /* KOBJC_GNU_LOADER_DEFINE_H */
