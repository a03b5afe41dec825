// SPDX-License-Identifier: MIT
#include "dwarf-file.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void fail(const char *message)
{
	errx(EXIT_FAILURE, "cannot correct the debug information: %s",
	     message ?: elf_errmsg(-1));
}

static Elf64_Shdr *header_of(Elf_Scn *section)
{
	Elf64_Shdr *header = elf64_getshdr(section);

	if (!header)
		fail(NULL);
	return header;
}

Elf_Scn *find_section(Elf *elf, const char *name)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)))
		if (!strcmp(elf_strptr(elf, names, header_of(section)->sh_name) ?:
				    "",
			    name))
			break;
	return section;
}

void append_to_section(Elf_Scn *section, void *bytes, size_t size)
{
	Elf_Data *data = elf_newdata(section);

	if (!data)
		fail(NULL);
	data->d_buf = bytes;
	data->d_size = size;
	data->d_align = 1;
	data->d_off = (int64_t)header_of(section)->sh_size;
	header_of(section)->sh_size += size;
}

static uint64_t end_of_segments(Elf *elf)
{
	const Elf64_Phdr *segments = elf64_getphdr(elf);
	uint64_t end = 0;
	size_t count;

	if (!segments || elf_getphdrnum(elf, &count))
		fail(NULL);
	for (size_t i = 0; i < count; i++)
		end = MAX(end, segments[i].p_offset + segments[i].p_filesz);
	return end;
}

void save_file(Elf *elf)
{
	uint64_t end = end_of_segments(elf);
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		Elf64_Shdr *header = header_of(section);

		if (header->sh_flags & SHF_ALLOC)
			continue;
		/* It has to be read before its old place is forgotten. */
		if (!elf_getdata(section, NULL))
			fail(NULL);
		header->sh_offset = roundup(end, MAX(header->sh_addralign, 1));
		end = header->sh_offset + header->sh_size;
		elf_flagscn(section, ELF_C_SET, ELF_F_DIRTY);
		elf_flagshdr(section, ELF_C_SET, ELF_F_DIRTY);
	}
	elf64_getehdr(elf)->e_shoff = roundup(end, sizeof(Elf64_Off));
	elf_flagehdr(elf, ELF_C_SET, ELF_F_DIRTY);
	elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_DIRTY);
	if (elf_update(elf, ELF_C_WRITE) < 0)
		fail(NULL);
}
