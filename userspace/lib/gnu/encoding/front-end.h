/* SPDX-License-Identifier: MIT */
/* What is particular to the encodings of GCC's ABI. */
#ifndef KOBJC_GNU_ENCODING_FRONT_END_H
#define KOBJC_GNU_ENCODING_FRONT_END_H

#include "common/encoding/encoding.h"
#include "gnu/abi/abi.h"

/* What method_copyArgumentType() and its like give has the frame offset too. */
static inline const char *kobjc_end_of_argument(const char *type)
{
	return objc_skip_argspec(type);
}

/* Whether two methods' encodings differ at most in qualifiers and numbers. */
bool kobjc_types_match(const char *a, const char *b);

#endif /* KOBJC_GNU_ENCODING_FRONT_END_H */
