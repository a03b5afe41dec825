/* SPDX-License-Identifier: MIT */
/* An object's weak references and associations. All of it needs its stripe locked. */
#ifndef KOBJC_APPLE_OBJECT_EXTRAS_H
#define KOBJC_APPLE_OBJECT_EXTRAS_H

#include <objc/objc.h>

#include "core/base/dict.h"

#define KOBJC_FEW_REFERRERS 3

struct kobjc_extras {
	/* From a key to its struct association. */
	struct kobjc_dict associations;
	/* The weak variables that refer to the object, and those that found no room. */
	id *referrers[KOBJC_FEW_REFERRERS];
	struct kobjc_dict more_referrers;
};

/* NULL if @obj has none. */
struct kobjc_extras *kobjc_find_extras(id obj);
struct kobjc_extras *kobjc_make_extras(id obj);

/* Frees the @extras of @obj if nothing is left in them. */
void kobjc_tidy_extras(id obj, struct kobjc_extras *extras);

#endif /* KOBJC_APPLE_OBJECT_EXTRAS_H */
