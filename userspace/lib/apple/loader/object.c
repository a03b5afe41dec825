// SPDX-License-Identifier: MIT
/*
 * Reading a loaded object. Tools such as patchelf move notes and the tables of
 * the dynamic loader, and strip removes notes, but code stays where it is in
 * relation to its data. So an image is found through its constructor.
 */

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "constructor.h"
#include "core/base/report.h"
#include "object.h"

static const void *at(uintptr_t address)
{
	return (const void *)address;
}

static const Elf64_Phdr *find_segment(const struct kobjc_object *object,
				      Elf64_Word type)
{
	for (size_t i = 0; i < object->segment_count; i++)
		if (object->segments[i].p_type == type)
			return &object->segments[i];
	return NULL;
}

static const Elf64_Dyn *find_entry(const struct kobjc_object *object,
				   Elf64_Sxword tag)
{
	for (const Elf64_Dyn *entry = object->link_map->l_ld;
	     entry && entry->d_tag; entry++)
		if (entry->d_tag == tag)
			return entry;
	return NULL;
}

/* Whether the bytes are all in one segment, and one that has these PF_ flags. */
static bool holds(const struct kobjc_object *object, const void *bytes,
		  size_t size, Elf64_Word flags)
{
	uintptr_t address = (uintptr_t)bytes - object->link_map->l_addr;

	for (size_t i = 0; i < object->segment_count; i++) {
		const Elf64_Phdr *segment = &object->segments[i];

		if (segment->p_type == PT_LOAD && size <= segment->p_memsz &&
		    address - segment->p_vaddr <= segment->p_memsz - size)
			return (segment->p_flags & flags) == flags;
	}
	return false;
}

static void read_names(struct kobjc_object *object)
{
	const Elf64_Dyn *strings = find_entry(object, DT_STRTAB);
	const Elf64_Dyn *soname = find_entry(object, DT_SONAME);

	if (!strings)
		return;
	/* glibc relocates this entry, unless it is read-only as the vDSO's is. */
	object->strings = at(strings->d_un.d_ptr);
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
	object->header =
		at(info->dlpi_addr + find_segment(object, PT_LOAD)->p_vaddr);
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

static struct kobjc_image *image_started_by(const struct kobjc_object *object,
					    const void *code,
					    kobjc_image_fn *start)
{
	struct kobjc_constructor found;

	if (!holds(object, code, kobjc_constructor_size, PF_R | PF_X) ||
	    !kobjc_decode_constructor(code, &found) ||
	    !holds(object, at(found.entry), sizeof(start), PF_R) ||
	    *(kobjc_image_fn *const *)found.entry != start)
		return NULL;
	return (void *)found.image;
}

struct kobjc_image *kobjc_object_image(const struct kobjc_object *object,
				       kobjc_image_fn *start)
{
	const Elf64_Dyn *array = find_entry(object, DT_INIT_ARRAY);
	const Elf64_Dyn *size = find_entry(object, DT_INIT_ARRAYSZ);
	const void *const *constructors;
	struct kobjc_image *image = NULL;
	size_t count;

	if (!array || !size)
		return NULL;
	constructors = (const void *const *)(object->link_map->l_addr +
					     array->d_un.d_ptr);
	count = size->d_un.d_val / sizeof(void *);
	for (size_t i = 0; i < count && !image; i++)
		image = image_started_by(object, constructors[i], start);
	return image;
}

/* A search, since linkers disagree on how the notes of a segment are aligned. */
static const Elf64_Nhdr *find_note(const char *notes, size_t size)
{
	const size_t length = sizeof(Elf64_Nhdr) + sizeof(KOBJC_NOTE_NAME);

	for (size_t i = 0; i + length <= size; i += sizeof(Elf64_Word)) {
		const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + i);

		if (note->n_namesz == sizeof(KOBJC_NOTE_NAME) &&
		    !memcmp(note + 1, KOBJC_NOTE_NAME, note->n_namesz))
			return note;
	}
	return NULL;
}

void kobjc_object_check_format(const struct kobjc_object *object)
{
	for (size_t i = 0; i < object->segment_count; i++) {
		const Elf64_Phdr *segment = &object->segments[i];
		const char *notes =
			at(object->link_map->l_addr + segment->p_vaddr);
		const Elf64_Nhdr *note;

		if (segment->p_type != PT_NOTE ||
		    !holds(object, notes, segment->p_memsz, PF_R))
			continue;
		note = find_note(notes, segment->p_memsz);
		if (note && note->n_type != KOBJC_NOTE_IMAGE_V1)
			kobjc_fatal(
				"%s was linked with a later kobjc (note type %u); upgrade the library",
				kobjc_object_path(object), note->n_type);
	}
}
