/* SPDX-License-Identifier: MIT */
/* Making one protocol of the copies that the images have. */
#ifndef KOBJC_APPLE_LOADER_UNIFY_H
#define KOBJC_APPLE_LOADER_UNIFY_H

#include "apple/reflect/image-list.h"

/*
 * Called for each image with the image lock held, before the kernel learns of
 * its classes. Sends no message and asks nothing of the dynamic loader.
 */
void kobjc_unify_protocols(const struct kobjc_image *image);

#endif /* KOBJC_APPLE_LOADER_UNIFY_H */
