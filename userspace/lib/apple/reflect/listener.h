/* SPDX-License-Identifier: MIT */
/* The functions given to objc_addLoadImageFunc(). */
#ifndef KOBJC_APPLE_REFLECT_LISTENER_H
#define KOBJC_APPLE_REFLECT_LISTENER_H

#include "image-list.h"

/*
 * Runs the objc_addLoadImageFunc() functions for images mapped since the last
 * call. Called with no lock held, after mapping and before any +load.
 */
void kobjc_announce_images(void);

#endif /* KOBJC_APPLE_REFLECT_LISTENER_H */
