// SPDX-License-Identifier: MIT
/*
 * A backtrace for a fatal error. Methods are local symbols, which neither
 * dladdr() nor backtrace_symbols() can name, so this reads each file's own table.
 */

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <unistd.h>

#include "backtrace.h"
#include "report.h"

#define MAX_FRAMES 64
#define NAME_SIZE 256

static bool read_at(int fd, void *buffer, size_t size, off_t offset)
{
	return pread(fd, buffer, size, offset) == (ssize_t)size;
}

static bool read_section(int fd, unsigned int index, Elf64_Shdr *section)
{
	Elf64_Ehdr file;

	return read_at(fd, &file, sizeof(file), 0) && index < file.e_shnum &&
	       read_at(fd, section, sizeof(*section),
		       file.e_shoff + index * sizeof(*section));
}

/* Returns the offset of the name in its string table, or zero. */
static uint32_t find_function(int fd, const Elf64_Shdr *table,
			      uintptr_t address)
{
	Elf64_Sym symbols[128];

	for (size_t done = 0; done < table->sh_size; done += sizeof(symbols)) {
		size_t left = table->sh_size - done;
		size_t size = left < sizeof(symbols) ? left : sizeof(symbols);

		if (!read_at(fd, symbols, size, table->sh_offset + done))
			break;
		for (size_t i = 0; i < size / sizeof(*symbols); i++)
			if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
			    address - symbols[i].st_value < symbols[i].st_size)
				return symbols[i].st_name;
	}
	return 0;
}

/* Leaves @name alone if the file at @path has none for @address. */
static void read_name(const char *path, uintptr_t address, char name[NAME_SIZE])
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf64_Shdr table, strings;

	if (fd < 0)
		return;
	for (unsigned int i = 0; read_section(fd, i, &table); i++) {
		uint32_t at;

		if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM)
			continue;
		at = find_function(fd, &table, address);
		if (at && read_section(fd, table.sh_link, &strings) &&
		    pread(fd, name, NAME_SIZE - 1, strings.sh_offset + at) > 0)
			break;
	}
	close(fd);
}

/* The offset is inside the call, so that addr2line gives the line of the call. */
static void report_frame(int number, const char *return_address)
{
	const char *call = return_address - 1;
	char name[NAME_SIZE] = "?";
	struct link_map *object;
	uintptr_t offset;
	Dl_info info;

	if (!dladdr1(call, &info, (void **)&object, RTLD_DL_LINKMAP)) {
		kobjc_report("  #%d %p", number, (const void *)call);
		return;
	}
	offset = (uintptr_t)call - object->l_addr;
	read_name(*object->l_name ? object->l_name : "/proc/self/exe", offset,
		  name);
	kobjc_report("  #%d %s (%s+%#lx)", number, name, info.dli_fname,
		     offset);
}

void kobjc_report_backtrace(const void *return_address)
{
	void *frames[MAX_FRAMES];
	int count = backtrace(frames, MAX_FRAMES), first = 0;

	while (first < count && frames[first] != return_address)
		first++;
	for (int i = first; i < count; i++)
		report_frame(i - first, frames[i]);
}
