/* SPDX-License-Identifier: GPL-2.0-only */
/* Requests that add and remove images. Both under the runtime's lock. */
#ifndef KOBJC_IMAGES_H
#define KOBJC_IMAGES_H

#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

int kobjc_map_images(struct kobjc_runtime *rt,
		     struct kobjc_map_images *request);
int kobjc_unmap_image(struct kobjc_runtime *rt,
		      struct kobjc_unmap_image *request);

#endif /* KOBJC_IMAGES_H */
