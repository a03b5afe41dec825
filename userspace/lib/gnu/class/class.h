/* SPDX-License-Identifier: MIT */
/* Classes by name, and the links between them. */
#ifndef KOBJC_GNU_CLASS_CLASS_H
#define KOBJC_GNU_CLASS_CLASS_H

#include "cache.h"

KOBJC_EXPORT Class objc_lookUpClass(const char *name);
KOBJC_EXPORT Class objc_getClass(const char *name);
KOBJC_EXPORT const char *class_getName(Class cls);
KOBJC_EXPORT Class class_getSuperclass(Class cls);

/* The root class that the library brings. Every metaclass inherits from it. */
extern Class kobjc_object_class;
extern Class kobjc_protocol_class;

/* The caller of the rest holds the table lock. */

/* Joins @cls and its metaclass, and gives each a table that always misses. */
void kobjc_class_prepare(Class cls);

/* Puts @list, which may be NULL, in front of those that @cls has. */
void kobjc_class_add_methods(Class cls, struct kobjc_method_list *list);

/* Marks @cls and its ancestors, which are linked. */
void kobjc_class_mark_chain(Class cls, unsigned long info);

/* Returns false if another class has the name. */
bool kobjc_class_take_name(Class cls);

/*
 * Turns the names of the superclasses of @cls and its ancestors into pointers.
 * Returns NULL, or the name of an ancestor that has not been loaded.
 */
const char *kobjc_class_link(Class cls);

/* Makes @superclass, which is linked or NULL, that of @cls. */
void kobjc_class_set_superclass(Class cls, Class superclass);

#endif /* KOBJC_GNU_CLASS_CLASS_H */
