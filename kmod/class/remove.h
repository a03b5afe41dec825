/* SPDX-License-Identifier: GPL-2.0-only */
/* Removing classes and images. All under the runtime's lock. */
#ifndef KOBJC_REMOVE_H
#define KOBJC_REMOVE_H

#include "class.h"

void kobjc_class_free_rw(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_class_remove(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_classes_destroy(struct kobjc_runtime *rt);

void kobjc_image_free(struct kobjc_runtime *rt, struct kobjc_image *image);
void kobjc_images_destroy(struct kobjc_runtime *rt);

#endif /* KOBJC_REMOVE_H */
