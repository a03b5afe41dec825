// SPDX-License-Identifier: MIT
/* Finding the images among the objects that the dynamic loader has loaded. */

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "discover.h"
#include "kernel/report.h"

struct object {
	const struct link_map *link_map;
	const void *header;
	const char *strings;
	const char *soname;
	/* NULL in an object that was not linked with the runtime. */
	struct kobjc_image *image;
	bool visited;
};

struct search {
	struct object *objects;
	size_t object_count;
	struct kobjc_loaded_image *found;
	size_t found_count;
};

static const void *at(uintptr_t address)
{
	return (const void *)address;
}

static struct kobjc_image *image_in_notes(const char *note, size_t size,
					  size_t alignment)
{
	const char *end = note + size;

	while (end - note >= (ptrdiff_t)sizeof(Elf64_Nhdr)) {
		const Elf64_Nhdr *header = (const Elf64_Nhdr *)note;
		const char *name = note + sizeof(*header);
		size_t start =
			(sizeof(*header) + header->n_namesz + alignment - 1) &
			-alignment;
		const char *content = note + start;

		note += (start + header->n_descsz + alignment - 1) & -alignment;
		if (header->n_namesz != sizeof(KOBJC_NOTE_NAME) ||
		    memcmp(name, KOBJC_NOTE_NAME, sizeof(KOBJC_NOTE_NAME)) != 0)
			continue;
		if (header->n_type != KOBJC_NOTE_IMAGE_V1)
			kobjc_fatal(
				"an image was linked with a later kobjc (note type %u); upgrade the library",
				header->n_type);
		return (struct kobjc_image *)(content +
					      *(const int32_t *)content);
	}
	return NULL;
}

/* glibc relocates a dynamic section unless it is read-only, as the vDSO's is. */
static const void *relocated(uintptr_t address,
			     const struct dl_find_object *known)
{
	if (address >= (uintptr_t)known->dlfo_map_start &&
	    address < (uintptr_t)known->dlfo_map_end)
		return at(address);
	return at(address + known->dlfo_link_map->l_addr);
}

static void read_dynamic(struct object *object,
			 const struct dl_find_object *known)
{
	const struct link_map *link_map = object->link_map;
	const Elf64_Dyn *entry, *soname = NULL;

	for (entry = link_map->l_ld; entry && entry->d_tag; entry++) {
		if (entry->d_tag == DT_SONAME)
			soname = entry;
		if (entry->d_tag == DT_STRTAB)
			object->strings = relocated(entry->d_un.d_ptr, known);
	}
	if (soname)
		object->soname = object->strings + soname->d_un.d_val;
}

static int add_object(struct dl_phdr_info *info, size_t size, void *data)
{
	struct search *search = data;
	struct object object = { 0 };
	struct dl_find_object known;

	(void)size;
	for (const Elf64_Phdr *segment = info->dlpi_phdr;
	     segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
		const void *start = at(info->dlpi_addr + segment->p_vaddr);

		if (segment->p_type == PT_LOAD && !object.header)
			object.header = start;
		if (segment->p_type == PT_NOTE && !object.image)
			object.image =
				image_in_notes(start, segment->p_memsz,
					       segment->p_align == 8 ? 8 : 4);
	}

	/*
	 * The walk also shows another thread's dlopen(), which is not relocated
	 * until _dl_find_object() knows it. That comes last in the walk, and may
	 * become known at any moment, so stop rather than take half of it.
	 */
	if (_dl_find_object((void *)object.header, &known))
		return !!object.image;

	object.link_map = known.dlfo_link_map;
	read_dynamic(&object, &known);
	search->objects = kobjc_must(reallocarray(
		search->objects, search->object_count + 1, sizeof(object)));
	search->objects[search->object_count++] = object;
	return 0;
}

static bool answers_to(const struct object *object, const char *name)
{
	const char *path = object->link_map->l_name;

	return (object->soname && !strcmp(object->soname, name)) ||
	       !strcmp(path, name) || !strcmp(basename(path), name);
}

static const char *executable_path(void)
{
	static char path[PATH_MAX];

	/* Without /proc, the name that it was started by is all there is. */
	if (readlink("/proc/self/exe", path, sizeof(path) - 1) < 0)
		return program_invocation_name;
	return path;
}

/* Neither the loader's order nor its reverse puts dependencies first. */
static void visit(struct search *search, struct object *object)
{
	const struct link_map *link_map = object->link_map;

	if (object->visited)
		return;
	object->visited = true;

	for (const Elf64_Dyn *entry = link_map->l_ld; entry && entry->d_tag;
	     entry++) {
		if (entry->d_tag != DT_NEEDED)
			continue;
		for (size_t i = 0; i < search->object_count; i++) {
			if (answers_to(&search->objects[i],
				       object->strings + entry->d_un.d_val)) {
				visit(search, &search->objects[i]);
				break;
			}
		}
	}

	if (!object->image || object->image->state != KOBJC_IMAGE_NEW)
		return;
	search->found[search->found_count++] = (struct kobjc_loaded_image){
		.image = object->image,
		.header = object->header,
		.path = *link_map->l_name ? link_map->l_name :
					    executable_path(),
		.object = link_map,
	};
}

/* Runs inside a walk, whose recursive lock keeps every object loaded. */
static int run_search(struct dl_phdr_info *info, size_t size, void *data)
{
	struct search *search = data;

	(void)info;
	(void)size;
	dl_iterate_phdr(add_object, search);

	search->found = kobjc_must(
		calloc(search->object_count + 1, sizeof(*search->found)));
	for (size_t i = 0; i < search->object_count; i++)
		visit(search, &search->objects[i]);
	return 1;
}

struct kobjc_loaded_image *kobjc_discover_images(size_t *count)
{
	struct search search = { 0 };

	dl_iterate_phdr(run_search, &search);
	free(search.objects);
	*count = search.found_count;
	return search.found;
}
