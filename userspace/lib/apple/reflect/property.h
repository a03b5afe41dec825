/* SPDX-License-Identifier: MIT */
/* What the properties of classes and of protocols have in common. */
#ifndef KOBJC_APPLE_REFLECT_PROPERTY_H
#define KOBJC_APPLE_REFLECT_PROPERTY_H

#include "apple/abi/abi.h"
#include "core/base/vector.h"

/* In these two, @list may be NULL. */
objc_property_t kobjc_find_property(struct kobjc_property_list *list,
				    const char *name);
void kobjc_collect_properties(struct kobjc_vector *result,
			      const struct kobjc_property_list *list);

/* The string that property_getAttributes() would return, to free(). */
char *kobjc_join_attributes(const objc_property_attribute_t *attributes,
			    unsigned int count);

#endif /* KOBJC_APPLE_REFLECT_PROPERTY_H */
