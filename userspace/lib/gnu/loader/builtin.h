/* SPDX-License-Identifier: MIT */
/* The three classes that come with GCC's runtime. */
#ifndef KOBJC_GNU_LOADER_BUILTIN_H
#define KOBJC_GNU_LOADER_BUILTIN_H

#include "gnu/abi/abi.h"

enum {
	KOBJC_OBJECT,
	KOBJC_PROTOCOL,
	KOBJC_CONSTANT_STRING,
	KOBJC_BUILTIN_CLASSES
};

/* As a compiler would emit them. */
extern struct objc_class kobjc_builtin_classes[KOBJC_BUILTIN_CLASSES];

#endif /* KOBJC_GNU_LOADER_BUILTIN_H */
