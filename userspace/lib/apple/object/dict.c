// SPDX-License-Identifier: MIT
/* Dicts whose values are dicts. */

#include <stdlib.h>

#include "core/base/report.h"
#include "core/sidetable/sidetable.h"
#include "dict.h"

static const void *key_of(const void *owner)
{
	return (const void *)kobjc_untagged(owner);
}

void *kobjc_dicts_get(const struct kobjc_dict *dicts, const void *owner,
		      const void *key)
{
	const struct kobjc_dict *inner = kobjc_dict_get(dicts, key_of(owner));

	return inner ? kobjc_dict_get(inner, key) : NULL;
}

void *kobjc_dicts_set(struct kobjc_dict *dicts, const void *owner,
		      const void *key, void *value)
{
	struct kobjc_dict *inner = kobjc_dict_get(dicts, key_of(owner));
	void *old;

	if (!inner) {
		if (!value)
			return NULL;
		inner = kobjc_must(calloc(1, sizeof(*inner)));
		kobjc_dict_set(dicts, key_of(owner), inner);
	}
	old = kobjc_dict_set(inner, key, value);
	if (!inner->count)
		free(kobjc_dict_set(dicts, key_of(owner), NULL));
	return old;
}

struct kobjc_dict kobjc_dicts_take(struct kobjc_dict *dicts, const void *owner)
{
	struct kobjc_dict *inner = kobjc_dict_set(dicts, key_of(owner), NULL);
	struct kobjc_dict taken = inner ? *inner : (struct kobjc_dict){};

	free(inner);
	return taken;
}
