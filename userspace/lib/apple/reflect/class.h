/* SPDX-License-Identifier: MIT */
/* Changing a class as a whole. */
#ifndef KOBJC_APPLE_REFLECT_CLASS_H
#define KOBJC_APPLE_REFLECT_CLASS_H

#include "apple/send/class.h"

/*
 * For a class that is about to be removed. Releases what is associated with it
 * and with its metaclass, and returns whether there was anything, in which case
 * the program's code has run and may have added more.
 */
bool kobjc_class_release_associations(Class cls);

/* Ends the weak references to a class and its metaclass, and their counts. */
void kobjc_class_forget(Class cls);

/*
 * Frees what a removed class and its metaclass owned. Their tables may be reused,
 * so one whose memory is not ours to free is left with none.
 */
void kobjc_class_retire(Class cls);

/*
 * Puts a list of protocols or properties in front of the class's others. Returns
 * false, having said why, if the kernel refuses.
 */
bool kobjc_class_add_list(Class cls, enum kobjc_list_kind kind, void *list);

/* Likewise for one from kobjc_storage_alloc(), which is the caller's no more. */
bool kobjc_class_give_list(Class cls, enum kobjc_list_kind kind, void *list);

/* If the superclass has another's metaclass as its isa, inherits from that. */
void kobjc_class_follow_mock(Class cls);

#endif /* KOBJC_APPLE_REFLECT_CLASS_H */
