/* SPDX-License-Identifier: MIT */
/* Classes by name, and the links between them. */
#ifndef KOBJC_GNU_CLASS_CLASS_H
#define KOBJC_GNU_CLASS_CLASS_H

#include "cache.h"

KOBJC_EXPORT Class objc_lookUpClass(const char *name);
KOBJC_EXPORT Class objc_getClass(const char *name);
KOBJC_EXPORT const char *class_getName(Class cls);
KOBJC_EXPORT Class class_getSuperclass(Class cls);

/* Two of the classes that the library brings. Every metaclass inherits Object. */
extern Class kobjc_object_class, kobjc_protocol_class;

extern Class (*kobjc_unknown_class_handler)(const char *name);

/* Ends the process if an ancestor cannot be had. It takes the table lock. */
void kobjc_require_ancestors(Class cls);

/* Comes before any request about @cls. */
static inline void kobjc_require_mapped(Class cls)
{
	if (!kobjc_class_is(cls, KOBJC_INFO_MAPPED))
		kobjc_require_ancestors(cls);
}

static inline void kobjc_class_mark_pair(Class cls, unsigned long info)
{
	kobjc_class_mark(cls->peer, info);
	kobjc_class_mark(cls, info);
}

/* Joins @cls and its metaclass, and gives each a table that always misses. */
void kobjc_class_prepare(Class cls);

/* Makes @superclass, which is linked or NULL, that of @cls. */
void kobjc_class_link(Class cls, Class superclass);

/* For a class whose name no other has. The caller holds the table lock. */
void kobjc_class_take_name(Class cls);

#endif /* KOBJC_GNU_CLASS_CLASS_H */
