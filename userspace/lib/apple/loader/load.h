/* SPDX-License-Identifier: MIT */
/* Running +load methods. */
#ifndef KOBJC_APPLE_LOADER_LOAD_H
#define KOBJC_APPLE_LOADER_LOAD_H

#include "apple/reflect/image-list.h"

/* From inside another +load, this only queues them. */
void kobjc_load_image(const struct kobjc_image *image);

#endif /* KOBJC_APPLE_LOADER_LOAD_H */
