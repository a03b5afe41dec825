/* SPDX-License-Identifier: MIT */
/* What is particular to the encodings of Apple's ABI. */
#ifndef KOBJC_APPLE_ENCODING_FRONT_END_H
#define KOBJC_APPLE_ENCODING_FRONT_END_H

#include "apple/abi/abi.h"
#include "common/encoding/encoding.h"

/* What method_copyArgumentType() and its like give has no frame offset. */
static inline const char *kobjc_end_of_argument(const char *type)
{
	return objc_skip_typespec(type);
}

#endif /* KOBJC_APPLE_ENCODING_FRONT_END_H */
