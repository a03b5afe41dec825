/* SPDX-License-Identifier: MIT */
/* The images that are loaded, and wait for the runtime to start. */
#ifndef KOBJC_APPLE_LOADER_PENDING_H
#define KOBJC_APPLE_LOADER_PENDING_H

#include "apple/reflect/image-list.h"

/* Returns false, and keeps none of them, if the runtime has started. */
bool kobjc_add_pending_images(const struct kobjc_loaded_image *images,
			      size_t count);
/* Once this returns, the start of the runtime leaves @image alone. */
void kobjc_remove_pending_image(const struct kobjc_image *image);
/* For the start of the runtime. */
void kobjc_map_pending_images(void);

#endif /* KOBJC_APPLE_LOADER_PENDING_H */
