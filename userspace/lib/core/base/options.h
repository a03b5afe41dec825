/* SPDX-License-Identifier: MIT */
/* The diagnostics that the environment switches on. */
#ifndef KOBJC_CORE_BASE_OPTIONS_H
#define KOBJC_CORE_BASE_OPTIONS_H

#include <stdbool.h>

enum kobjc_option {
	KOBJC_PRINT_IMAGES,
	KOBJC_PRINT_CLASS_SETUP,
	KOBJC_PRINT_LOAD_METHODS,
	KOBJC_PRINT_INITIALIZE_METHODS,
	KOBJC_PRINT_REPLACED_METHODS,
	KOBJC_ZOMBIES,
	KOBJC_USE_MALLOC,
	KOBJC_OPTION_COUNT
};

/* Constant once the library has started. */
extern bool kobjc_options[KOBJC_OPTION_COUNT]
	__attribute__((visibility("hidden")));

void kobjc_read_options(void);

#endif /* KOBJC_CORE_BASE_OPTIONS_H */
