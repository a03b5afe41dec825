// SPDX-License-Identifier: MIT
/*
 * Reading type encodings. A method's is its return type and then its argument
 * types, each followed by a frame offset: "i20@0:8f16".
 */

#include <string.h>

#include "front-end.h"

/* clang writes a space for a type that has no letter, such as _Float16. */
#define SCALARS "#:cCsSiIlLqQtTfdDBv?*% "
/* What two encodings may differ in, and still be those of one selector. */
#define INSIGNIFICANT "+" KOBJC_DIGITS KOBJC_QUALIFIERS

static const char *expect(const char *type, char wanted)
{
	if (*type != wanted)
		kobjc_refuse_type(type);
	return type + 1;
}

static const char *skip_number(const char *text)
{
	return text + strspn(text, KOBJC_DIGITS);
}

/* From the name of a structure or union. An opaque one has no fields. */
static const char *skip_record(const char *type, char close)
{
	type += strcspn(type, (const char[]){ '=', close, '\0' });
	if (*type == '=')
		for (type++; *type != close;)
			type = objc_skip_typespec(type);
	return expect(type, close);
}

const char *objc_skip_typespec(const char *type)
{
	type = objc_skip_type_qualifiers(kobjc_skip_field_name(type));

	switch (*type) {
	case '@':
		/* A block, or an object and maybe the name of its class. */
		return type[1] == '?' ? type + 2 :
					kobjc_skip_field_name(type + 1);
	case '^':
	case 'A':
	case 'j':
		return objc_skip_typespec(type + 1);
	case '[':
		return expect(objc_skip_typespec(skip_number(type + 1)), ']');
	case '!':
		/* A vector: ![size,alignment type] */
		type = expect(skip_number(expect(type + 1, '[')), ',');
		return expect(objc_skip_typespec(skip_number(type)), ']');
	case 'b':
		/* A bit field: its position, its type and its width. */
		return skip_number(objc_skip_typespec(skip_number(type + 1)));
	case '{':
		return skip_record(type + 1, '}');
	case '(':
		return skip_record(type + 1, ')');
	default:
		if (!*type || !strchr(SCALARS, *type))
			kobjc_refuse_type(type);
		return type + 1;
	}
}

const char *objc_skip_argspec(const char *type)
{
	return objc_skip_offset(objc_skip_typespec(type));
}

/* As on GCC's library, encodings without a last offset match only if equal. */
bool kobjc_types_match(const char *a, const char *b)
{
	if (!a || !b)
		return a == b;
	if (!strcmp(a, b))
		return true;

	for (; *a && *b; a++, b++) {
		a += strspn(a, INSIGNIFICANT);
		b += strspn(b, INSIGNIFICANT);
		if (*a != *b || !*a)
			return *a == *b;
	}
	return false;
}
