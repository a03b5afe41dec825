/* SPDX-License-Identifier: MIT */
/* A process's address space, as /proc/PID/maps lists it. */
#ifndef KOBJC_TOOLS_MAPS_H
#define KOBJC_TOOLS_MAPS_H

#include "base/tool.h"

struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	uint64_t device;
	/* Zero unless a file is mapped. */
	uint64_t inode;
	/* Such as "rw-p". */
	const char *access;
	/* A path, a name in brackets, or empty. */
	const char *name;
};

struct maps {
	/* By address. */
	struct mapping *mappings;
	size_t count;
	char *text;
};

/* There are none if @pid has exited, or may not be read. */
void read_maps(pid_t pid, struct maps *maps);
void free_maps(struct maps *maps);

/* NULL if nothing is mapped there. */
const struct mapping *find_mapping(const struct maps *maps, uint64_t address);

#endif /* KOBJC_TOOLS_MAPS_H */
