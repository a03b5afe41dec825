// SPDX-License-Identifier: MIT
/*
 * A backtrace for a fatal error. The kernel names the methods. Neither dladdr() nor
 * backtrace_symbols() names a static function, so this reads each file's symbols.
 */

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

#include "backtrace.h"
#include "core/base/report.h"
#include "descriptor.h"
#include "method-names.h"

#define MAX_FRAMES 64
#define NAME_SIZE 256

struct frame {
	void *function;
	char name[NAME_SIZE];
};

static bool read_section(FILE *file, unsigned int index, Elf64_Shdr *section)
{
	Elf64_Ehdr header;

	return !fseek(file, 0, SEEK_SET) &&
	       fread(&header, sizeof(header), 1, file) &&
	       index < header.e_shnum &&
	       !fseeko(file, header.e_shoff + index * sizeof(*section),
		       SEEK_SET) &&
	       fread(section, sizeof(*section), 1, file);
}

/* Sets an empty @name if @table has a function at @address. */
static void search_symbols(FILE *file, const Elf64_Shdr *table,
			   uintptr_t address, char *name)
{
	Elf64_Shdr strings;
	Elf64_Sym symbol;

	if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) ||
	    !read_section(file, table->sh_link, &strings) ||
	    fseeko(file, table->sh_offset, SEEK_SET))
		return;
	for (size_t left = table->sh_size / sizeof(symbol);
	     !*name && left-- && fread(&symbol, sizeof(symbol), 1, file);) {
		if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC ||
		    address - symbol.st_value >= symbol.st_size)
			continue;
		if (pread(fileno(file), name, NAME_SIZE - 1,
			  (off_t)(strings.sh_offset + symbol.st_name)) < 0)
			*name = '\0';
		return;
	}
}

/* @call is inside the instruction, so that addr2line gives the line of the call. */
static void report_frame(int number, const char *call, char *name)
{
	struct link_map *object;
	Elf64_Shdr table;
	uintptr_t offset;
	Dl_info info;
	FILE *file;

	if (!dladdr1(call, &info, (void **)&object, RTLD_DL_LINKMAP)) {
		kobjc_report("  #%d %p", number, (const void *)call);
		return;
	}
	offset = (uintptr_t)call - object->l_addr;
	file = fopen(*object->l_name ? object->l_name : "/proc/self/exe",
		     "rce");
	for (unsigned int i = 0; file && read_section(file, i, &table); i++)
		search_symbols(file, &table, offset, name);
	if (file)
		fclose(file);
	kobjc_report("  #%d %s (%s+%#lx)", number, *name ? name : "?",
		     info.dli_fname, offset);
}

static void name_frames(void *frames, uint64_t code, const char *name)
{
	for (struct frame *at = frames; at->function; at++)
		if ((uintptr_t)at->function == code)
			snprintf(at->name, NAME_SIZE, "%s", name);
}

void kobjc_report_backtrace(const void *return_address)
{
	struct frame frames[MAX_FRAMES + 1] = {};
	void *returns[MAX_FRAMES];
	int count = backtrace(returns, MAX_FRAMES), first = 0;

	for (int i = 0; i < count; i++)
		frames[i].function =
			_Unwind_FindEnclosingFunction(returns[i]) ?: returns[i];
	kobjc_name_methods(kobjc_descriptor(), name_frames, frames);

	while (first < count && returns[first] != return_address)
		first++;
	for (int i = first; i < count; i++)
		report_frame(i - first, (char *)returns[i] - 1, frames[i].name);
}
