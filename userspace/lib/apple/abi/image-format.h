/* SPDX-License-Identifier: MIT */
/*
 * What the start object puts into every executable and shared library. Linked
 * programs carry this format: it can only grow, under a new note type.
 */
#ifndef KOBJC_APPLE_ABI_IMAGE_FORMAT_H
#define KOBJC_APPLE_ABI_IMAGE_FORMAT_H

/*
 * The note's type names the format. Its content, the 32-bit distance from itself
 * to the kobjc_image, is for the library of 0.1.0: see loader/object.c.
 */
#define KOBJC_NOTE_NAME "kobjc"
#define KOBJC_NOTE_IMAGE_V1 1

/* The image may be unloaded: its destructor unmaps it. */
#define KOBJC_IMAGE_PLUGIN 0x1

#ifndef __ASSEMBLER__

#include <stdint.h>

/* The bounds of a section of the compiler's. Both are NULL if it is absent. */
#define KOBJC_SECTION(type, name) \
	struct {                  \
		type *start;      \
		type *stop;       \
	} name

struct kobjc_image {
	uint32_t flags;
	/* The library's; zero whenever the image has just been loaded. */
	uint32_t state;

	KOBJC_SECTION(struct objc_class *, classes);
	KOBJC_SECTION(struct objc_class *, nonlazy_classes);
	KOBJC_SECTION(struct objc_category *, categories);
	KOBJC_SECTION(struct objc_category *, nonlazy_categories);
	KOBJC_SECTION(struct kobjc_protocol *, protocols);
	KOBJC_SECTION(struct kobjc_protocol *, protocol_refs);
	KOBJC_SECTION(const char *, selector_refs);
	KOBJC_SECTION(struct objc_class *, class_refs);
	KOBJC_SECTION(struct objc_class *, super_refs);
	KOBJC_SECTION(const struct kobjc_image_info, info);
};

/* The start object's constructor and, in a plug-in, its destructor. */
typedef void kobjc_image_fn(struct kobjc_image *image);
void kobjc_image_start(struct kobjc_image *image);
void kobjc_image_stop(struct kobjc_image *image);

#endif /* __ASSEMBLER__ */
#endif /* KOBJC_APPLE_ABI_IMAGE_FORMAT_H */
