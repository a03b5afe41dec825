// SPDX-License-Identifier: MIT
/*
 * A method's encoding is its return type and then its argument types, each
 * followed by an optional frame offset: "i20@0:8f16".
 */
#include <string.h>

#include "front-end.h"

/* The qualifiers, and the pointer sign: all are followed by a type. */
#define TYPE_PREFIXES "rnNoORVjA+^"

/* Other brackets are ignored: a C++ name need not balance them. */
static const char *skip_brackets(const char *text, char close)
{
	char open = *text;
	size_t depth = 0;

	for (; *text; text++) {
		if (*text == open)
			depth++;
		else if (*text == close && !--depth)
			return text + 1;
	}
	return text;
}

/* What may follow the @: a quoted class name, or a block and its signature. */
static const char *skip_object_detail(const char *text)
{
	if (*text == '"') {
		text = strchrnul(text + 1, '"');
		return *text ? text + 1 : text;
	}
	if (*text != _C_UNDEF)
		return text;
	return text[1] == '<' ? skip_brackets(text + 1, '>') : text + 1;
}

/* A malformed type ends with its string. */
const char *objc_skip_typespec(const char *type)
{
	type += strspn(type, TYPE_PREFIXES);
	switch (*type) {
	case _C_STRUCT_B:
		return skip_brackets(type, _C_STRUCT_E);
	case _C_UNION_B:
		return skip_brackets(type, _C_UNION_E);
	case _C_ARY_B:
		return skip_brackets(type, _C_ARY_E);
	case _C_ID:
		return skip_object_detail(type + 1);
	case _C_BFLD:
		return type + 1 + strspn(type + 1, KOBJC_DIGITS);
	/* clang writes nothing for a vector: here is what comes after it. */
	case '0' ... '9':
	case ',':
	case '\0':
		return type;
	default:
		return type + 1;
	}
}

/* Always advances, unless @type is empty. */
const char *objc_skip_argspec(const char *type)
{
	const char *next = objc_skip_typespec(type);

	if (*next == '+' || *next == '-' || *next == ',')
		next++;
	return next + strspn(next, KOBJC_DIGITS);
}
