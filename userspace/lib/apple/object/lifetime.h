/* SPDX-License-Identifier: MIT */
/* Ending what the library keeps about an object. */
#ifndef KOBJC_APPLE_OBJECT_LIFETIME_H
#define KOBJC_APPLE_OBJECT_LIFETIME_H

#include <objc/objc.h>

/*
 * Releases the associations of @obj, clears the weak references to it and
 * resets its count, so that its memory can be reused. Runs the program's code.
 */
void kobjc_forget_object(id obj);

/* Returns whether there were any. Releasing them may have added more. */
bool kobjc_release_associations(id obj);

void kobjc_clear_weak_references(id obj);

#endif /* KOBJC_APPLE_OBJECT_LIFETIME_H */
