// SPDX-License-Identifier: MIT
/* Reading an executable or a shared library that the dynamic loader has loaded. */

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "object.h"
#include "report.h"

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

struct search {
	const struct link_map *wanted;
	struct kobjc_object *object;
	/* The loader lists itself after some that a launch has loaded, and no other. */
	bool has_passed_loader;
};

static int read_if_wanted(struct dl_phdr_info *info, size_t size, void *data)
{
	struct search *search = data;

	(void)size;
	search->has_passed_loader |= info->dlpi_addr == _r_debug.r_ldbase;
	return info->dlpi_name == search->wanted->l_name &&
	       info->dlpi_addr == search->wanted->l_addr &&
	       kobjc_object_read(search->object, info);
}

static void pin_for_good(void *path)
{
	if (!dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
		kobjc_fatal("cannot keep a library loaded: %s", dlerror());
}

/* For C++: it keeps the object at @address loaded until the destructor has run. */
int at_thread_exit(void (*destructor)(void *), void *argument,
		   const void *address) __asm__("__cxa_thread_atexit_impl");

/*
 * The caller is a constructor, from which dlopen() would run those of any library
 * that this one both needs and is needed by. So that waits until the thread ends.
 */
bool kobjc_object_pin(struct kobjc_object *object, const void *address)
{
	struct search search = { .object = object };
	struct dl_find_object found;

	if (_dl_find_object((void *)address, &found))
		return false;
	search.wanted = found.dlfo_link_map;
	if (!dl_iterate_phdr(read_if_wanted, &search))
		return false;
	if (search.has_passed_loader && *search.wanted->l_name)
		at_thread_exit(pin_for_good, search.wanted->l_name, address);
	return true;
}
