/* SPDX-License-Identifier: MIT */
/* Names the code at an address in another process. Every subcommand uses this. */
#ifndef KOBJC_TOOLS_SYMBOLS_H
#define KOBJC_TOOLS_SYMBOLS_H

#include "binary.h"

/* A binary, where one process has it. */
struct module {
	uint64_t start;
	uint64_t end;
	struct binary *binary;
};

struct symbols {
	pid_t pid;
	struct maps maps;
	/* By address. */
	struct module *modules;
	size_t module_count;
};

/* A place in the code that does not depend on the process. */
struct location {
	/* NULL for code that is in no file. @offset is then the address. */
	struct binary *binary;
	uint64_t offset;
};

void open_symbols(pid_t pid, struct symbols *symbols);
/* Gives the binaries the names of the methods in @runtime, which is the process's. */
void learn_methods(struct symbols *symbols, int runtime);
void close_symbols(struct symbols *symbols);

struct location locate(const struct symbols *symbols, uint64_t address);

/*
 * The function that holds @location: its "symbol", "file" and "offset", and a
 * "name" to show, which is FILE+OFFSET where there is no symbol.
 */
json_t *describe_function(struct location location);
/* Prints such a description, and a newline. */
void print_function(FILE *stream, const json_t *function);

#endif /* KOBJC_TOOLS_SYMBOLS_H */
