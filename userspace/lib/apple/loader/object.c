// SPDX-License-Identifier: MIT
/*
 * Finding an object's image. Tools such as patchelf move notes and the tables of
 * the dynamic loader, and strip removes notes, but code stays where it is in
 * relation to its data. So an image is found through its constructor.
 */

#include <string.h>

#include "constructor.h"
#include "core/base/report.h"
#include "object.h"

static const void *at(uintptr_t address)
{
	return (const void *)address;
}

/* Whether the bytes are all in one segment, and one that has these PF_ flags. */
static bool holds(const struct kobjc_object *object, const void *bytes,
		  size_t size, Elf64_Word flags)
{
	return (kobjc_object_access(object, bytes, size) & flags) == flags;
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
	const Elf64_Dyn *array = kobjc_object_entry(object, DT_INIT_ARRAY);
	const Elf64_Dyn *size = kobjc_object_entry(object, DT_INIT_ARRAYSZ);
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
