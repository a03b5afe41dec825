// SPDX-License-Identifier: MIT
/* Where an object's count is. */
#include "count.h"

uint32_t *kobjc_count_word_search(id obj)
{
	/* All tagged pointers share a word in which nothing is left to change. */
	static uint32_t tagged = KOBJC_COUNT_SATURATED | KOBJC_COUNT_WEAK |
				 KOBJC_COUNT_ASSOCIATED;

	if (kobjc_has_header(obj))
		return &kobjc_header_of(obj)->count;
	return kobjc_is_tagged(obj) ?
		       &tagged :
		       kobjc_side_word_find(obj, KOBJC_SIDE_COUNT);
}
