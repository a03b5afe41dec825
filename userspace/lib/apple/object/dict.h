/* SPDX-License-Identifier: MIT */
/* Dicts whose values are dicts: one for each object that has entries. */
#ifndef KOBJC_APPLE_OBJECT_DICT_H
#define KOBJC_APPLE_OBJECT_DICT_H

#include "core/base/dict.h"

/* As kobjc_dict_get() and _set(), on the inner dict. A tag on @owner is ignored. */
void *kobjc_dicts_get(const struct kobjc_dict *dicts, const void *owner,
		      const void *key);
void *kobjc_dicts_set(struct kobjc_dict *dicts, const void *owner,
		      const void *key, void *value);

/* Removes the inner dict for @owner, and gives it to the caller to drain. */
struct kobjc_dict kobjc_dicts_take(struct kobjc_dict *dicts, const void *owner);

#endif /* KOBJC_APPLE_OBJECT_DICT_H */
