/* SPDX-License-Identifier: MIT */
/* The executables and shared libraries that were linked with the runtime. */
#ifndef KOBJC_REFLECT_IMAGE_LIST_H
#define KOBJC_REFLECT_IMAGE_LIST_H

#include "send/abi.h"
#include "send/image-format.h"

struct kobjc_loaded_image {
	struct kobjc_image *image;
	/* The ELF header. */
	const void *header;
	/* As dladdr() gives it; the executable's is absolute. */
	const char *path;
};

/*
 * The mapped images, in the order they were mapped, as an array to free().
 * What an entry points to lasts until its image is unloaded.
 */
struct kobjc_loaded_image *kobjc_copy_images(size_t *count);

/* The path of the mapped image that @address lies in, or NULL. */
const char *kobjc_image_path(const void *address);

/*
 * Called for each image with the image lock held, before the kernel learns of
 * its classes. Sends no message and asks nothing of the dynamic loader.
 */
void kobjc_map_protocols(const struct kobjc_image *image);

/*
 * Runs the objc_addLoadImageFunc() functions for images mapped since the last
 * call. Called with no lock held, after mapping and before any +load.
 */
void kobjc_announce_images(void);

#endif /* KOBJC_REFLECT_IMAGE_LIST_H */
