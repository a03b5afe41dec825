// SPDX-License-Identifier: MIT
/* The executables and shared libraries that modules come from. */

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

#include "binary.h"
#include "core/base/report.h"

/* Newest first. */
static struct kobjc_binary *binaries;

/* For a module that a program has put together in memory. */
static const struct kobjc_binary no_binary = { .path = "" };

static void add_segment(struct kobjc_binary *binary, uintptr_t start,
			const Elf64_Phdr *segment)
{
	bool follows_constants = binary->constant_end == binary->end;

	if (!binary->start)
		binary->start = start;
	binary->end = start + segment->p_memsz;
	if (segment->p_flags & PF_W)
		return;

	/* patchelf may have put a writable segment in front. */
	if (!binary->constant_start)
		binary->constant_start = start;
	else if (!follows_constants)
		return;
	binary->constant_end = binary->end;
}

struct measurement {
	const struct link_map *object;
	struct kobjc_binary *binary;
};

/* _dl_find_object() gives only one segment of an executable that has gaps. */
static int measure_segments(struct dl_phdr_info *info, size_t size, void *data)
{
	const struct measurement *wanted = data;

	(void)size;
	if (info->dlpi_name != wanted->object->l_name ||
	    info->dlpi_addr != wanted->object->l_addr)
		return 0;
	for (const Elf64_Phdr *segment = info->dlpi_phdr;
	     segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
		if (segment->p_type == PT_LOAD)
			add_segment(wanted->binary,
				    info->dlpi_addr + segment->p_vaddr,
				    segment);
	return 1;
}

static const char *pin(const struct link_map *object)
{
	if (!*object->l_name)
		return realpath("/proc/self/exe", NULL) ?:
							  program_invocation_name;
	/* The runtime has no way to forget a class, or a selector's text. */
	if (!dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
		kobjc_fatal("cannot keep a library loaded: %s", dlerror());
	return object->l_name;
}

const struct kobjc_binary *kobjc_binary_keep(const void *address)
{
	struct kobjc_binary *binary;
	struct dl_find_object found;

	/* A binary's modules come one after another. */
	if (binaries && kobjc_binary_contains(binaries, address))
		return binaries;
	if (_dl_find_object((void *)address, &found))
		return &no_binary;

	binary = kobjc_must(calloc(1, sizeof(*binary)));
	binary->path = pin(found.dlfo_link_map);
	binary->is_executable = !*found.dlfo_link_map->l_name;
	dl_iterate_phdr(measure_segments,
			&(struct measurement){ found.dlfo_link_map, binary });
	binary->next = binaries;
	__atomic_store_n(&binaries, binary, __ATOMIC_RELEASE);
	return binary;
}

bool kobjc_is_constant(const void *address)
{
	const struct kobjc_binary *binary =
		__atomic_load_n(&binaries, __ATOMIC_ACQUIRE);

	while (binary && !kobjc_binary_contains(binary, address))
		binary = binary->next;
	return binary && (uintptr_t)address >= binary->constant_start &&
	       (uintptr_t)address < binary->constant_end;
}
