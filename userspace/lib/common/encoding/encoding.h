/* SPDX-License-Identifier: MIT */
/* Type encodings, as @encode() writes them. The names are those of GCC's API. */
#ifndef KOBJC_COMMON_ENCODING_ENCODING_H
#define KOBJC_COMMON_ENCODING_ENCODING_H

#include "core/base/compiler.h"

/* Each ABI has a grammar of its own, and supplies this. */
KOBJC_EXPORT const char *objc_skip_typespec(const char *type);

KOBJC_EXPORT const char *objc_skip_type_qualifiers(const char *type);
KOBJC_EXPORT const char *objc_skip_offset(const char *type);
KOBJC_EXPORT const char *objc_skip_argspec(const char *type);
KOBJC_EXPORT int objc_sizeof_type(const char *type);

#define KOBJC_DIGITS "0123456789"
#define KOBJC_QUALIFIERS "rnNoORV|"

/* Passes the quoted name that may come before a field's type. */
const char *kobjc_skip_field_name(const char *type);

/* Reads a decimal number, which may be absent, and returns what follows it. */
const char *kobjc_read_number(const char *text, int *number);

_Noreturn void kobjc_refuse_type(const char *type);

#endif /* KOBJC_COMMON_ENCODING_ENCODING_H */
