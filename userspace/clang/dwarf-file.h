/* SPDX-License-Identifier: MIT */
/* Changing the debug information of a linked file, in place. */
#ifndef KOBJC_CLANG_DWARF_FILE_H
#define KOBJC_CLANG_DWARF_FILE_H

#include <gelf.h>
#include <stdint.h>

/* Prints @message, or libelf's error if it is NULL, and exits. */
_Noreturn void fail(const char *message);

/* NULL if there is no such section. */
Elf_Scn *find_section(Elf *elf, const char *name);

/* Adds @size bytes to a section that is not loaded. They must outlast @elf. */
void append_to_section(Elf_Scn *section, void *bytes, size_t size);

/* Writes the changes. Only the sections that are not loaded move. */
void save_file(Elf *elf);

#endif /* KOBJC_CLANG_DWARF_FILE_H */
