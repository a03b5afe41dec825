/* SPDX-License-Identifier: MIT */
/* Reading type encodings, as @encode() writes them. */
#ifndef KOBJC_GNU_ENCODING_H
#define KOBJC_GNU_ENCODING_H

#include "abi.h"

KOBJC_EXPORT const char *objc_skip_type_qualifiers(const char *type);
KOBJC_EXPORT const char *objc_skip_typespec(const char *type);
KOBJC_EXPORT const char *objc_skip_offset(const char *type);
KOBJC_EXPORT const char *objc_skip_argspec(const char *type);
KOBJC_EXPORT int objc_sizeof_type(const char *type);

/* Passes the quoted name that may come before a field's type. */
const char *kobjc_skip_field_name(const char *type);

/* Reads a decimal number, which may be absent, and returns what follows it. */
const char *kobjc_read_number(const char *text, int *number);

_Noreturn void kobjc_refuse_type(const char *type);

/* Whether two methods' encodings differ at most in qualifiers and offsets. */
bool kobjc_types_match(const char *a, const char *b);

#endif /* KOBJC_GNU_ENCODING_H */
