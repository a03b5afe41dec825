/* SPDX-License-Identifier: MIT */
/* Finding the image of a loaded executable or shared library. */
#ifndef KOBJC_APPLE_LOADER_OBJECT_H
#define KOBJC_APPLE_LOADER_OBJECT_H

#include "apple/abi/image-format.h"
#include "core/base/object.h"

/*
 * The image that one of the object's constructors gives to @start. NULL if it
 * has no start object, or one whose code a tool has rewritten.
 */
struct kobjc_image *kobjc_object_image(const struct kobjc_object *object,
				       kobjc_image_fn *start);

/* It is fatal if the object's note gives a format that this library lacks. */
void kobjc_object_check_format(const struct kobjc_object *object);

#endif /* KOBJC_APPLE_LOADER_OBJECT_H */
