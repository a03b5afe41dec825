/* SPDX-License-Identifier: MIT */
/* Reading an executable or a shared library that the dynamic loader has loaded. */
#ifndef KOBJC_APPLE_LOADER_OBJECT_H
#define KOBJC_APPLE_LOADER_OBJECT_H

#include <link.h>
#include <stdbool.h>

#include "apple/abi/image-format.h"

struct kobjc_object {
	const struct link_map *link_map;
	const Elf64_Phdr *segments;
	size_t segment_count;
	/* The ELF header. */
	const void *header;
	/* The table that names in the dynamic section are offsets into. */
	const char *strings;
	const char *soname;
};

/* Returns false for a part of another thread's dlopen() that is not relocated. */
bool kobjc_object_read(struct kobjc_object *object,
		       const struct dl_phdr_info *info);

/* As dladdr() gives it, but the executable's is absolute. */
const char *kobjc_object_path(const struct kobjc_object *object);

/*
 * The image that one of the object's constructors gives to @start. NULL if it
 * has no start object, or one whose code a tool has rewritten.
 */
struct kobjc_image *kobjc_object_image(const struct kobjc_object *object,
				       kobjc_image_fn *start);

/* It is fatal if the object's note gives a format that this library lacks. */
void kobjc_object_check_format(const struct kobjc_object *object);

#endif /* KOBJC_APPLE_LOADER_OBJECT_H */
