/* SPDX-License-Identifier: MIT */
/* The executables and shared libraries that were linked with the runtime. */
#ifndef KOBJC_APPLE_REFLECT_IMAGE_LIST_H
#define KOBJC_APPLE_REFLECT_IMAGE_LIST_H

#include <stdbool.h>

#include "apple/abi/abi.h"
#include "apple/abi/image-format.h"

struct kobjc_loaded_image {
	struct kobjc_image *image;
	/* The ELF header. */
	const void *header;
	/* As dladdr() gives it; the executable's is absolute. */
	const char *path;
	const struct link_map *object;
	/* Each image that is added gets a higher one. */
	uint64_t serial;
};

/* The loaded object that @address lies in, or NULL. Takes no lock. */
const struct link_map *kobjc_object_at(const void *address);

void kobjc_lock_images(void);
bool kobjc_try_lock_images(void);
void kobjc_unlock_images(void);

/* The caller of these five holds that lock. */
struct kobjc_loaded_image *kobjc_image_at(const void *address);
/* The first image whose number is at least @serial, or NULL. */
const struct kobjc_loaded_image *kobjc_image_from(uint64_t serial);
const struct kobjc_loaded_image *kobjc_newest_image(void);
void kobjc_add_image(const struct kobjc_loaded_image *image);
void kobjc_remove_image(struct kobjc_loaded_image *image);

/*
 * The images, in the order they were added, as an array to free().
 * What an entry points to lasts until its image is unloaded.
 */
struct kobjc_loaded_image *kobjc_copy_images(size_t *count);

/* The path of the image that @address lies in, or NULL. */
const char *kobjc_image_path(const void *address);

#endif /* KOBJC_APPLE_REFLECT_IMAGE_LIST_H */
