/* SPDX-License-Identifier: MIT */
/* From the compiler's structures to the kernel's descriptions. */
#ifndef KOBJC_APPLE_LOADER_MAP_H
#define KOBJC_APPLE_LOADER_MAP_H

#include "discover.h"

#define KOBJC_LENGTH(section) ((size_t)((section).stop - (section).start))

/* Registers the images with one request. A failure is fatal. */
void kobjc_map_images(const struct kobjc_loaded_image *images, size_t count);

#endif /* KOBJC_APPLE_LOADER_MAP_H */
