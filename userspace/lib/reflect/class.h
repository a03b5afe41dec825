/* SPDX-License-Identifier: MIT */
/* Changing a class as a whole. */
#ifndef KOBJC_REFLECT_CLASS_H
#define KOBJC_REFLECT_CLASS_H

#include "send/class.h"

/*
 * Frees what a removed class owned. Its table may be reused, so a class whose
 * memory is not ours to free is left with none.
 */
void kobjc_class_retire(Class cls);

/* Puts lists, either of which may be NULL, in front of the class's others. */
void kobjc_class_add_lists(Class cls, struct kobjc_protocol_list *protocols,
			   struct kobjc_property_list *properties);

#endif /* KOBJC_REFLECT_CLASS_H */
