/* SPDX-License-Identifier: MIT */
/* The functions given to objc_addLoadImageFunc(). */
#ifndef KOBJC_REFLECT_LISTENER_H
#define KOBJC_REFLECT_LISTENER_H

#include "image-list.h"

/* Called as @image is mapped: an unloaded plug-in may have had its address. */
void kobjc_mark_unannounced(const struct kobjc_image *image);

/*
 * Runs the objc_addLoadImageFunc() functions for images mapped since the last
 * call. Called with no lock held, after mapping and before any +load.
 */
void kobjc_announce_images(void);

#endif /* KOBJC_REFLECT_LISTENER_H */
