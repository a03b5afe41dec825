/* SPDX-License-Identifier: MIT */
/* Reads another process's memory, which may hold anything and change at any time. */
#ifndef KOBJC_TOOLS_MEMORY_H
#define KOBJC_TOOLS_MEMORY_H

#include "base/tool.h"

/* No list is followed further, whatever its count says. */
#define MAX_ELEMENTS 65536

/* @from is an address in @pid. Returns false, with @to zeroed, if it is bad. */
bool read_memory(pid_t pid, void *to, const void *from, size_t size);
#define READ(pid, to, from) read_memory(pid, &(to), from, sizeof(to))

/* Returns a string to free(), or NULL. */
char *read_string(pid_t pid, const char *from);
/* As text_value() of that. */
json_t *read_text(pid_t pid, const char *from);
bool string_equals(pid_t pid, const char *at, const char *string);

static inline void *remote(uint64_t address)
{
	return (void *)(uintptr_t)address;
}

#endif /* KOBJC_TOOLS_MEMORY_H */
