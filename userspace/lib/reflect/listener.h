/* SPDX-License-Identifier: MIT */
/* The functions given to objc_addLoadImageFunc(). */
#ifndef KOBJC_REFLECT_LISTENER_H
#define KOBJC_REFLECT_LISTENER_H

#include "image-list.h"

/* Called as @image is mapped: an unloaded plug-in may have had its address. */
void kobjc_mark_unannounced(const struct kobjc_image *image);

#endif /* KOBJC_REFLECT_LISTENER_H */
