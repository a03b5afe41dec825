// SPDX-License-Identifier: MIT
/*
 * libdw's own ways to find a file are not used: one stops the process to read a
 * deleted file from its memory, and another may ask a debuginfod server.
 */

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binary.h"
#include "memory.h"

#define DEBUG_FILES "/usr/lib/debug/.build-id"

struct function {
	uint64_t offset;
	/* Zero if unknown. */
	uint64_t size;
	/* NULL if only the unwind tables know of it. */
	const char *symbol;
};

static struct binary *binaries;

/*
 * Frees @path, which the process has chosen. Opening a device can act on it, so
 * only a regular file is opened. It must have @inode, unless that is zero.
 */
static Elf *open_elf(char *path, uint64_t inode)
{
	int place = open(path, O_PATH | O_CLOEXEC), fd = -1;
	struct stat status;
	Elf *elf;

	free(path);
	if (place < 0)
		return NULL;
	if (!fstat(place, &status) && S_ISREG(status.st_mode) &&
	    (!inode || status.st_ino == inode)) {
		path = format_string("/proc/self/fd/%d", place);
		fd = open(path, O_RDONLY | O_CLOEXEC);
		free(path);
	}
	close(place);
	if (fd < 0)
		return NULL;

	elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	elf_cntl(elf, ELF_C_FDREAD);
	close(fd);
	return elf;
}

/*
 * The path is relative to our root if we can reach the file, as after the process's
 * chroot(), and to the process's root in a container. map_files serves for both
 * and for a deleted file, but takes privilege.
 */
static Elf *open_mapped(pid_t pid, const struct mapping *mapping)
{
	Elf *elf = open_elf(format_string("/proc/%d/map_files/%" PRIx64
					  "-%" PRIx64,
					  pid, mapping->start, mapping->end),
			    0);

	if (!elf)
		elf = open_elf(format_string("%s", mapping->name),
			       mapping->inode);
	if (!elf)
		elf = open_elf(format_string("/proc/%d/root%s", pid,
					     mapping->name),
			       0);
	return elf;
}

static Elf *copy_vdso(pid_t pid, const struct mapping *mapping)
{
	size_t size = mapping->end - mapping->start;
	char *image = allocate(size);

	read_memory(pid, image, remote(mapping->start), size);
	return elf_memory(image, size);
}

struct binary *find_binary(pid_t pid, const struct mapping *mapping)
{
	struct binary *binary = binaries;

	while (binary && (binary->mapping.inode != mapping->inode ||
			  binary->mapping.device != mapping->device))
		binary = binary->next;
	if (!binary) {
		binary = allocate(sizeof(*binary));
		binary->next = binaries;
		binary->path = format_string("%s", mapping->name);
		binary->methods = json_object();
		binaries = binary;
	}
	binary->pid = pid;
	binary->mapping = *mapping;
	binary->mapping.name = binary->path;
	binary->mapping.access = NULL;
	return binary;
}

Elf *binary_elf(struct binary *binary)
{
	if (!binary->was_opened) {
		elf_version(EV_CURRENT);
		binary->elf =
			binary->mapping.inode ?
				open_mapped(binary->pid, &binary->mapping) :
				copy_vdso(binary->pid, &binary->mapping);
		binary->was_opened = true;
	}
	return binary->elf;
}

static void add_function(struct binary *binary, struct function function)
{
	binary->functions = grow_array(
		binary->functions, binary->function_count, sizeof(function));
	binary->functions[binary->function_count++] = function;
}

/* @base is the address that the file gives to the start of its mapping. */
static void add_symbols(struct binary *binary, Elf *elf, uint64_t base)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr table;
		GElf_Sym symbol;
		Elf_Data *data;

		if (!gelf_getshdr(section, &table) ||
		    (table.sh_type != SHT_SYMTAB &&
		     table.sh_type != SHT_DYNSYM))
			continue;
		data = elf_getdata(section, NULL);
		for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
			struct function function = {
				symbol.st_value - base, symbol.st_size,
				elf_strptr(elf, table.sh_link, symbol.st_name)
			};

			if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
			    symbol.st_shndx != SHN_UNDEF)
				add_function(binary, function);
		}
	}
}

/* Debian's -dbg and -dbgsym packages hold the symbols that were stripped. */
static Elf *open_debug_file(Elf *elf)
{
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
	char id[128];

	if (size < 2 || 2 * (size_t)size >= sizeof(id))
		return NULL;
	for (ssize_t i = 0; i < size; i++)
		sprintf(id + 2 * i, "%02x", ((const unsigned char *)bytes)[i]);
	return open_elf(format_string(DEBUG_FILES "/%.2s/%s.debug", id, id + 2),
			0);
}

static bool find_segment(Elf *elf, uint32_t type, GElf_Phdr *segment)
{
	for (int i = 0; gelf_getphdr(elf, i, segment); i++)
		if (segment->p_type == type)
			return true;
	return false;
}

/* A stripped file still lists where each function starts, in .eh_frame_hdr. */
static void add_unwind_index(struct binary *binary, uint64_t base)
{
	/* The version and encodings that every linker writes. */
	static const uint8_t format[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4,
					  DW_EH_PE_udata4,
					  DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	/* After three words of header, each function has two. */
	enum { HEADER_WORDS = 3, ENTRY_WORDS = 2 };
	const int32_t *words;
	GElf_Phdr segment;
	Elf_Data *index;

	if (!find_segment(binary->elf, PT_GNU_EH_FRAME, &segment))
		return;
	index = elf_getdata_rawchunk(binary->elf, (int64_t)segment.p_offset,
				     segment.p_filesz, ELF_T_SWORD);
	if (!index || index->d_size < sizeof(format) ||
	    memcmp(index->d_buf, format, sizeof(format)) != 0)
		return;
	words = index->d_buf;
	for (size_t i = HEADER_WORDS; i < index->d_size / sizeof(*words);
	     i += ENTRY_WORDS)
		add_function(binary,
			     (struct function){ .offset = segment.p_vaddr +
							  words[i] - base });
}

/* Of a function's aliases, the shortest is usually the one that people know. */
static size_t obscurity(const struct function *function)
{
	return function->symbol ? strlen(function->symbol) : SIZE_MAX;
}

static int by_offset(const void *a, const void *b)
{
	const struct function *first = a, *second = b;

	return compare_numbers(first->offset, second->offset) ?:
		       compare_numbers(obscurity(first), obscurity(second));
}

static void index_functions(struct binary *binary)
{
	struct function *functions;
	GElf_Phdr first;
	size_t kept = 0;
	uint64_t base;

	/* The ELF header's place, so that every search finds an entry. */
	add_function(binary, (struct function){ .size = 1 });
	if (!find_segment(binary_elf(binary), PT_LOAD, &first))
		return;
	base = first.p_vaddr - first.p_offset;
	add_symbols(binary, binary->elf, base);
	add_symbols(binary, open_debug_file(binary->elf), base);
	add_unwind_index(binary, base);

	functions = binary->functions;
	qsort(functions, binary->function_count, sizeof(*functions), by_offset);
	for (size_t i = 1; i < binary->function_count; i++)
		if (functions[i].offset - functions[kept].offset >=
		    (functions[kept].size ?: 1))
			functions[++kept] = functions[i];
	binary->function_count = kept + 1;
}

/* The last that starts at or before @offset. */
static const struct function *find_function(struct binary *binary,
					    uint64_t offset)
{
	size_t low = 0, high;

	if (!binary->functions)
		index_functions(binary);
	for (high = binary->function_count; high - low > 1;) {
		size_t middle = low + (high - low) / 2;

		if (binary->functions[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}
	return &binary->functions[low];
}

uint64_t function_start(struct binary *binary, uint64_t offset)
{
	const struct function *function = find_function(binary, offset);

	if (function->size && offset - function->offset >= function->size)
		return offset;
	return function->offset;
}

static json_t *methods_at(const struct binary *binary, uint64_t offset)
{
	return json_object_getn(binary->methods, (char *)&offset,
				sizeof(offset));
}

static bool has_element(const json_t *array, const json_t *value)
{
	for (size_t i = 0; i < json_array_size(array); i++)
		if (json_equal(json_array_get(array, i), value))
			return true;
	return false;
}

void add_method_name(struct binary *binary, uint64_t offset, json_t *name)
{
	if (!methods_at(binary, offset))
		json_object_setn_new_nocheck(binary->methods, (char *)&offset,
					     sizeof(offset), json_array());
	if (!has_element(methods_at(binary, offset), name))
		json_array_append(methods_at(binary, offset), name);
}

json_t *function_name(struct binary *binary, uint64_t offset,
		      const json_t *expected)
{
	json_t *methods = methods_at(binary, offset);
	const struct function *function;

	if (methods)
		return json_copy(has_element(methods, expected) ?
					 (json_t *)expected :
					 json_array_get(methods, 0));
	function = find_function(binary, offset);
	return text_value(function->offset == offset ? function->symbol : NULL);
}
