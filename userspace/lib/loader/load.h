/* SPDX-License-Identifier: MIT */
/* Running +load methods. */
#ifndef KOBJC_LOADER_LOAD_H
#define KOBJC_LOADER_LOAD_H

#include "reflect/image-list.h"

/* From inside another +load, this only queues them. */
void kobjc_load_image(const struct kobjc_image *image);

#endif /* KOBJC_LOADER_LOAD_H */
