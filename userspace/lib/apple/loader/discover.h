/* SPDX-License-Identifier: MIT */
/* Finding the images among the objects that the dynamic loader has loaded. */
#ifndef KOBJC_APPLE_LOADER_DISCOVER_H
#define KOBJC_APPLE_LOADER_DISCOVER_H

#include <link.h>

#include "apple/reflect/image-list.h"

/* The values of kobjc_image.state. */
enum kobjc_image_state {
	KOBJC_IMAGE_NEW,
	/* Kept from the kernel: it has no Objective-C, or there is no module. */
	KOBJC_IMAGE_LISTED,
	KOBJC_IMAGE_MAPPED,
	/* A plug-in between its destructor and the end of its dlclose(). */
	KOBJC_IMAGE_UNMAPPED,
};

/*
 * Returns the images that are new, dependencies first, in an array to free().
 * Each has a constructor that calls @start. @starting, whose constructor has, is
 * among them whatever has been done to its file. Takes the image lock, which the
 * caller releases.
 */
struct kobjc_loaded_image *kobjc_discover_images(kobjc_image_fn *start,
						 struct kobjc_image *starting,
						 size_t *count);

#endif /* KOBJC_APPLE_LOADER_DISCOVER_H */
