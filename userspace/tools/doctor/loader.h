/* SPDX-License-Identifier: MIT */
#ifndef KOBJC_TOOLS_DOCTOR_LOADER_H
#define KOBJC_TOOLS_DOCTOR_LOADER_H

#include <stdbool.h>

/* What a program that needs libobjc.so.4 would get, if this process started it. */
struct loaded_runtime {
	/* The real path, or NULL if there is none. */
	char *path;
	bool is_kobjc;
	bool is_through_switch;
};

struct loaded_runtime ask_loader(void);

#endif /* KOBJC_TOOLS_DOCTOR_LOADER_H */
