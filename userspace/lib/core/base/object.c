// SPDX-License-Identifier: MIT
/* Reading an executable or a shared library that the dynamic loader has loaded. */

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "object.h"

static const Elf64_Phdr *find_segment(const struct kobjc_object *object,
				      Elf64_Word type)
{
	for (size_t i = 0; i < object->segment_count; i++)
		if (object->segments[i].p_type == type)
			return &object->segments[i];
	return NULL;
}

const Elf64_Dyn *kobjc_object_entry(const struct kobjc_object *object,
				    Elf64_Sxword tag)
{
	for (const Elf64_Dyn *entry = object->link_map->l_ld;
	     entry && entry->d_tag; entry++)
		if (entry->d_tag == tag)
			return entry;
	return NULL;
}

Elf64_Word kobjc_object_access(const struct kobjc_object *object,
			       const void *bytes, size_t size)
{
	uintptr_t address = (uintptr_t)bytes - object->link_map->l_addr;

	for (size_t i = 0; i < object->segment_count; i++) {
		const Elf64_Phdr *segment = &object->segments[i];

		if (segment->p_type == PT_LOAD && size <= segment->p_memsz &&
		    address - segment->p_vaddr <= segment->p_memsz - size)
			return segment->p_flags;
	}
	return 0;
}

static void read_names(struct kobjc_object *object)
{
	const Elf64_Dyn *strings = kobjc_object_entry(object, DT_STRTAB);
	const Elf64_Dyn *soname = kobjc_object_entry(object, DT_SONAME);

	if (!strings)
		return;
	/* glibc relocates this entry, unless it is read-only as the vDSO's is. */
	object->strings = (const void *)(strings->d_un.d_ptr);
	if (!(find_segment(object, PT_DYNAMIC)->p_flags & PF_W))
		object->strings += object->link_map->l_addr;
	if (soname)
		object->soname = object->strings + soname->d_un.d_val;
}

bool kobjc_object_read(struct kobjc_object *object,
		       const struct dl_phdr_info *info)
{
	struct dl_find_object known;

	*object = (struct kobjc_object){
		.segments = info->dlpi_phdr,
		.segment_count = info->dlpi_phnum,
	};
	object->header = (const void *)(info->dlpi_addr +
					find_segment(object, PT_LOAD)->p_vaddr);
	if (_dl_find_object((void *)object->header, &known))
		return false;

	object->link_map = known.dlfo_link_map;
	read_names(object);
	return true;
}

const char *kobjc_object_path(const struct kobjc_object *object)
{
	static char executable[PATH_MAX];

	if (*object->link_map->l_name)
		return object->link_map->l_name;
	/* Without /proc, the name that it was started by is all there is. */
	if (!*executable &&
	    readlink("/proc/self/exe", executable, sizeof(executable) - 1) < 0)
		return program_invocation_name;
	return executable;
}
