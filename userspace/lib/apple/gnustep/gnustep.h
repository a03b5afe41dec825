/* SPDX-License-Identifier: MIT */
/* What the loader does for GNUstep Base. */
#ifndef KOBJC_APPLE_GNUSTEP_GNUSTEP_H
#define KOBJC_APPLE_GNUSTEP_GNUSTEP_H

#include "apple/abi/image-format.h"

/*
 * If @image has a private NSObject, makes that a category of the runtime's.
 * For an image that has yet to be mapped.
 */
void kobjc_merge_root_class(struct kobjc_image *image);

/* Tells NSBundle, if it is loading a bundle, of the classes of @image. */
void kobjc_announce_classes(const struct kobjc_image *image);

#endif /* KOBJC_APPLE_GNUSTEP_GNUSTEP_H */
