/* SPDX-License-Identifier: MIT */
/* Making an object, and ending what the library keeps about it. */
#ifndef KOBJC_APPLE_OBJECT_LIFETIME_H
#define KOBJC_APPLE_OBJECT_LIFETIME_H

#include <stddef.h>

#include <objc/objc.h>

/* class_createInstance(), for an object that only object_dispose() may free. */
OBJC_EXPORT id _objc_create_instance(Class cls, size_t extra_bytes);

/*
 * Releases the associations of @obj, clears the weak references to it and
 * resets its count, so that its memory can be reused. Runs the program's code.
 */
void kobjc_forget_object(id obj);

/* Returns whether there were any. Releasing them may have added more. */
bool kobjc_release_associations(id obj);

void kobjc_clear_weak_references(id obj);

#endif /* KOBJC_APPLE_OBJECT_LIFETIME_H */
