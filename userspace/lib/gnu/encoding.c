// SPDX-License-Identifier: MIT
/*
 * Reading type encodings. A method's is its return type and then its argument
 * types, each followed by a frame offset: "i20@0:8f16".
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/report.h"
#include "encoding.h"

#define DIGITS "0123456789"
#define QUALIFIERS "rnNoORV|"
#define SCALARS "#:cCsSiIlLqQfdDBv?*%"

void kobjc_refuse_type(const char *type)
{
	kobjc_fatal("unknown type in an encoding, at \"%s\"", type);
}

const char *kobjc_read_number(const char *text, int *number)
{
	size_t length = strspn(text, DIGITS);

	*number = length ? (int)strtol(text, NULL, 10) : 0;
	return text + length;
}

const char *kobjc_skip_field_name(const char *type)
{
	const char *end;

	if (*type != '"')
		return type;
	end = strchr(type + 1, '"');
	if (!end)
		kobjc_refuse_type(type);
	return end + 1;
}

const char *objc_skip_type_qualifiers(const char *type)
{
	return type + strspn(type, QUALIFIERS);
}

KOBJC_EXPORT unsigned int objc_get_type_qualifiers(const char *type)
{
	/* The _F_* flags of <objc/runtime.h>, in the order of QUALIFIERS. */
	static const unsigned char flags[] = { 0x01, 0x01, 0x03, 0x02,
					       0x04, 0x08, 0x10, 0x20 };
	unsigned int found = 0;

	for (const char *end = objc_skip_type_qualifiers(type); type < end;
	     type++)
		found |= flags[strchr(QUALIFIERS, *type) - QUALIFIERS];
	return found;
}

static const char *expect(const char *type, char wanted)
{
	if (*type != wanted)
		kobjc_refuse_type(type);
	return type + 1;
}

static const char *skip_number(const char *text)
{
	return text + strspn(text, DIGITS);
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
		return kobjc_skip_field_name(type + 1);
	case '^':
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

const char *objc_skip_offset(const char *type)
{
	type += *type == '+';
	type += *type == '-';
	return skip_number(type);
}

const char *objc_skip_argspec(const char *type)
{
	return objc_skip_offset(objc_skip_typespec(type));
}

/* The end of an argument's type: the first digit outside any brackets. */
static const char *find_offset(const char *type)
{
	for (int depth = 0; *type; type++) {
		if (strchr("{([", *type))
			depth++;
		else if (strchr("})]", *type))
			depth--;
		else if (!depth && strchr("+-" DIGITS, *type))
			break;
	}
	return type;
}

/* Never fatal: a selector may have a type that nothing here can measure. */
bool kobjc_types_match(const char *a, const char *b)
{
	if (!a || !b)
		return a == b;
	if (!strcmp(a, b))
		return true;

	while (*a && *b) {
		size_t length;

		a = objc_skip_type_qualifiers(a);
		b = objc_skip_type_qualifiers(b);
		length = find_offset(a) - a;
		if (!a[length] || find_offset(b) != b + length || !b[length] ||
		    strncmp(a, b, length) != 0)
			return false;
		a = objc_skip_offset(a + length);
		b = objc_skip_offset(b + length);
	}
	return *a == *b;
}
