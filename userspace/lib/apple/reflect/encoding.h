/* SPDX-License-Identifier: MIT */
/* Type encodings, as @encode() writes them. */
#ifndef KOBJC_APPLE_REFLECT_ENCODING_H
#define KOBJC_APPLE_REFLECT_ENCODING_H

/* The end of the type at @type. A malformed one ends with its string. */
const char *kobjc_skip_type(const char *type);

#endif /* KOBJC_APPLE_REFLECT_ENCODING_H */
