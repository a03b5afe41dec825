// SPDX-License-Identifier: MIT
/*
 * libdw's own callbacks are not used: one stops the process to read a deleted
 * file from its memory, and the other may ask a debuginfod server.
 */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "symbols.h"

#define UNUSED __attribute__((unused))

/* The path is the process's to choose, and opening a device can act on it. */
static int open_regular(const char *path)
{
	int place = open(path, O_PATH | O_CLOEXEC), fd = -1;
	struct stat status;

	if (place < 0)
		return -1;
	if (!fstat(place, &status) && S_ISREG(status.st_mode)) {
		char *link = format_string("/proc/self/fd/%d", place);

		fd = open(link, O_RDONLY | O_CLOEXEC);
		free(link);
	}
	close(place);
	return fd;
}

static int open_file(Dwfl_Module *file UNUSED, void **owner, const char *name,
		     Dwarf_Addr base UNUSED, char **found UNUSED,
		     Elf **elf UNUSED)
{
	const struct symbols *symbols = *owner;
	char *path = format_string("/proc/%d/root%s", symbols->pid, name);
	int fd = open_regular(path);

	free(path);
	return fd;
}

static int no_debug_file(Dwfl_Module *file UNUSED, void **owner UNUSED,
			 const char *name UNUSED, Dwarf_Addr base UNUSED,
			 const char *path UNUSED, const char *link UNUSED,
			 GElf_Word checksum UNUSED, char **found UNUSED)
{
	return -1;
}

void open_symbols(pid_t pid, struct symbols *symbols)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = open_file,
		.find_debuginfo = no_debug_file,
	};
	char *path = format_string("/proc/%d/maps", pid);
	FILE *maps = fopen(path, "re");

	if (!maps)
		fail(errno, "cannot read %s", path);
	*symbols = (struct symbols){
		.files = dwfl_begin(&callbacks),
		.names = json_object(),
		.pid = pid,
	};
	if (!symbols->files ||
	    dwfl_linux_proc_maps_report(symbols->files, maps) ||
	    dwfl_report_end(symbols->files, NULL, NULL))
		fail(0, "cannot make sense of %s", path);
	fclose(maps);
	free(path);
}

void close_symbols(struct symbols *symbols)
{
	json_decref(symbols->names);
	dwfl_end(symbols->files);
}

static json_t *names_at(const struct symbols *symbols, uint64_t address)
{
	return json_object_getn(symbols->names, (const char *)&address,
				sizeof(address));
}

static void add_name(struct symbols *symbols, uint64_t address,
		     const char *name)
{
	if (!names_at(symbols, address))
		json_object_setn_new_nocheck(symbols->names,
					     (const char *)&address,
					     sizeof(address), json_array());
	json_array_append_new(names_at(symbols, address), text_value(name));
}

/* libdw's search by address would pass over every symbol for each method. */
static void read_names(struct symbols *symbols, Dwfl_Module *file)
{
	void **owner;
	int count;

	dwfl_module_info(file, &owner, NULL, NULL, NULL, NULL, NULL, NULL);
	if (*owner)
		return;
	*owner = symbols;

	count = dwfl_module_getsymtab(file);
	for (int i = 0; i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *name;

		name = dwfl_module_getsym_info(file, i, &symbol, &address, NULL,
					       NULL, NULL);
		if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    symbol.st_shndx != SHN_UNDEF)
			add_name(symbols, address, name);
	}
}

/* Returns the path, and sets *@start; or returns NULL. */
static const char *find_file(const struct symbols *symbols, uint64_t address,
			     Dwarf_Addr *start)
{
	Dwfl_Module *file = dwfl_addrmodule(symbols->files, address);
	const char *path;
	Dwarf_Addr end;

	if (!file)
		return NULL;
	path = dwfl_module_info(file, NULL, start, &end, NULL, NULL, NULL,
				NULL);
	return *start <= address && address < end ? path : NULL;
}

uint64_t file_start(const struct symbols *symbols, uint64_t address)
{
	Dwarf_Addr start;

	return find_file(symbols, address, &start) ? start : 0;
}

json_t *file_at(const struct symbols *symbols, uint64_t address)
{
	Dwarf_Addr start;

	return text_value(find_file(symbols, address, &start));
}

json_t *symbol_at(struct symbols *symbols, uint64_t address,
		  const json_t *expected)
{
	Dwfl_Module *file = dwfl_addrmodule(symbols->files, address);
	json_t *names, *name;
	size_t i;

	if (file)
		read_names(symbols, file);
	names = names_at(symbols, address);
	json_array_foreach(names, i, name) {
		if (json_equal(name, expected))
			return json_incref(name);
	}
	return names ? json_incref(json_array_get(names, 0)) : json_null();
}
