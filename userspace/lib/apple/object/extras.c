// SPDX-License-Identifier: MIT
/*
 * The header of an object in the heap says where in the heap its extras are. For
 * any other, or if the heap was full, they are found through the stripe.
 */
#include "extras.h"

#include "apple/abi/tagged.h"
#include "core/base/report.h"
#include "heap.h"
#include "stripe.h"

/* On arm64 the top byte matters only in a tagged pointer. */
static const void *key_of(id obj)
{
	return kobjc_is_tagged(obj) ? obj : (const void *)kobjc_untagged(obj);
}

static bool is_in_header(id obj)
{
	return kobjc_has_header(obj) && kobjc_header_of(obj)->extras;
}

struct kobjc_extras *kobjc_find_extras(id obj)
{
	const struct kobjc_dict *others;

	if (is_in_header(obj))
		return (void *)(kobjc_heap.base +
				kobjc_header_of(obj)->extras * KOBJC_CELL_STEP);
	others = &kobjc_stripe_of(obj)->extras;
	return others->count ? kobjc_dict_get(others, key_of(obj)) : NULL;
}

struct kobjc_extras *kobjc_make_extras(id obj)
{
	struct kobjc_extras *extras = kobjc_find_extras(obj);

	if (extras)
		return extras;
	extras = kobjc_heap_alloc(kobjc_cell_size(sizeof(*extras), 1)) ?:
			 kobjc_must(malloc(sizeof(*extras)));
	*extras = (struct kobjc_extras){};
	if (kobjc_has_header(obj) && kobjc_in_heap(extras))
		kobjc_header_of(obj)->extras =
			((uintptr_t)extras - kobjc_heap.base) / KOBJC_CELL_STEP;
	else
		kobjc_dict_set(&kobjc_stripe_of(obj)->extras, key_of(obj),
			       extras);
	return extras;
}

void kobjc_tidy_extras(id obj, struct kobjc_extras *extras)
{
	if (extras->associations.count || extras->more_referrers.count)
		return;
	for (int i = 0; i < KOBJC_FEW_REFERRERS; i++)
		if (extras->referrers[i])
			return;
	if (is_in_header(obj))
		kobjc_header_of(obj)->extras = 0;
	else
		kobjc_dict_set(&kobjc_stripe_of(obj)->extras, key_of(obj),
			       NULL);
	kobjc_heap_free(extras);
}
