// SPDX-License-Identifier: MIT
/* The executables and shared libraries that modules come from. */

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

#include "binary.h"
#include "kernel/report.h"

/* Newest first. */
static struct kobjc_binary *binaries;

/* For a module that a program has put together in memory. */
static const struct kobjc_binary no_binary = { .path = "" };

static int measure_segments(struct dl_phdr_info *info, size_t size, void *data)
{
	struct kobjc_binary *binary = data;
	bool writable = false, found = false;

	(void)size;
	for (const Elf64_Phdr *segment = info->dlpi_phdr;
	     segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
		uintptr_t start = info->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD)
			continue;
		if (!kobjc_binary_contains(binary, (const void *)start))
			return 0;
		found = true;
		writable |= segment->p_flags & PF_W;
		if (!writable)
			binary->constant_end = start + segment->p_memsz;
	}
	return found;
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
	binary->start = (uintptr_t)found.dlfo_map_start;
	binary->end = (uintptr_t)found.dlfo_map_end;
	binary->constant_end = binary->start;
	dl_iterate_phdr(measure_segments, binary);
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
	return binary && (uintptr_t)address < binary->constant_end;
}
