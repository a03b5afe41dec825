// SPDX-License-Identifier: MIT
/*
 * A backtrace for a fatal error. The kernel names the methods. Neither dladdr() nor
 * backtrace_symbols() names a static function, so this reads each file's symbols.
 */

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

#include "backtrace.h"
#include "core/base/report.h"
#include "descriptor.h"
#include "method-names.h"

#define MAX_FRAMES 64
#define NAME_SIZE 256

struct frame {
	uintptr_t return_address;
	uintptr_t function;
	char name[NAME_SIZE];
};

struct frames {
	/* Those before the one that returns here are left out. */
	uintptr_t first;
	int count;
	struct frame frames[MAX_FRAMES];
};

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
static void report_frame(int number, struct frame *frame)
{
	void *call = (void *)(frame->return_address - 1);
	struct link_map *object;
	uintptr_t offset;
	Dl_info info;

	if (!dladdr1(call, &info, (void **)&object, RTLD_DL_LINKMAP)) {
		kobjc_report("  #%d %p", number, call);
		return;
	}
	offset = (uintptr_t)call - object->l_addr;
	if (!*frame->name)
		read_name(*object->l_name ? object->l_name : "/proc/self/exe",
			  offset, frame->name);
	kobjc_report("  #%d %s (%s+%#lx)", number,
		     *frame->name ? frame->name : "?", info.dli_fname, offset);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *to)
{
	uintptr_t address = _Unwind_GetIP(context);
	struct frames *stack = to;

	if (address && (stack->count || address == stack->first))
		stack->frames[stack->count++] =
			(struct frame){ address,
					_Unwind_GetRegionStart(context), "" };
	return stack->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void name_frames(void *context, uint64_t code, const char *name)
{
	struct frames *stack = context;

	for (int i = 0; i < stack->count; i++)
		if (stack->frames[i].function == code)
			snprintf(stack->frames[i].name, NAME_SIZE, "%s", name);
}

void kobjc_report_backtrace(const void *return_address)
{
	struct frames *stack = kobjc_must(calloc(1, sizeof(*stack)));

	stack->first = (uintptr_t)return_address;
	_Unwind_Backtrace(add_frame, stack);
	kobjc_name_methods(kobjc_descriptor(), name_frames, stack);
	for (int i = 0; i < stack->count; i++)
		report_frame(i, &stack->frames[i]);
	free(stack);
}
