/* SPDX-License-Identifier: MIT */
/*
 * An executable or a library, and the names of its functions. All processes that
 * map a file share its struct binary, which is never freed. So an offset from the
 * start of its mapping can still be named after the process has gone.
 */
#ifndef KOBJC_TOOLS_BINARY_H
#define KOBJC_TOOLS_BINARY_H

#include <libelf.h>

#include "maps.h"

struct binary {
	struct binary *next;
	char *path;
	/* The latest process to be seen with it, through which it is opened. */
	pid_t pid;
	struct mapping mapping;
	bool was_opened;
	Elf *elf;
	/* By offset. NULL until a name is first wanted. */
	struct function *functions;
	size_t function_count;
	/* For each offset, an array of the names of the methods that start there. */
	json_t *methods;
};

/* @mapping is the file's first one in @pid. */
struct binary *find_binary(pid_t pid, const struct mapping *mapping);
/* Opens the file at the first call. NULL if it cannot be read. */
Elf *binary_elf(struct binary *binary);

void add_method_name(struct binary *binary, uint64_t offset, json_t *name);

/* Where the function that holds @offset starts. @offset itself if none is known. */
uint64_t function_start(struct binary *binary, uint64_t offset);
/*
 * Null if no named function starts at @offset. A method's name comes before a
 * symbol's. Of several names, it returns @expected if that is one.
 */
json_t *function_name(struct binary *binary, uint64_t offset,
		      const json_t *expected);

#endif /* KOBJC_TOOLS_BINARY_H */
