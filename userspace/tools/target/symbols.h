/* SPDX-License-Identifier: MIT */
/* Names the code at an address in another process, from its files. */
#ifndef KOBJC_TOOLS_SYMBOLS_H
#define KOBJC_TOOLS_SYMBOLS_H

#include <elfutils/libdwfl.h>

#include "base/tool.h"

struct symbols {
	Dwfl *files;
	/* For each address in the files read so far, an array of its names. */
	json_t *names;
	pid_t pid;
};

void open_symbols(pid_t pid, struct symbols *symbols);
void close_symbols(struct symbols *symbols);

/* Where the file that is mapped at @address starts, or zero if none is. */
uint64_t file_start(const struct symbols *symbols, uint64_t address);
/* Null if no file is mapped there. */
json_t *file_at(const struct symbols *symbols, uint64_t address);
/* Null if no function starts there. Of several names, @expected if it is one. */
json_t *symbol_at(struct symbols *symbols, uint64_t address,
		  const json_t *expected);

#endif /* KOBJC_TOOLS_SYMBOLS_H */
