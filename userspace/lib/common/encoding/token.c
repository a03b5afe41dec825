// SPDX-License-Identifier: MIT
/* The small parts of an encoding, which both grammars have. */

#include <stdlib.h>
#include <string.h>

#include "core/base/report.h"
#include "encoding.h"

void kobjc_refuse_type(const char *type)
{
	kobjc_fatal("unknown type in an encoding, at \"%s\"", type);
}

const char *kobjc_read_number(const char *text, int *number)
{
	size_t length = strspn(text, KOBJC_DIGITS);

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
	return type + strspn(type, KOBJC_QUALIFIERS);
}

KOBJC_EXPORT unsigned int objc_get_type_qualifiers(const char *type)
{
	/* GCC's _F_* flags, in the order of KOBJC_QUALIFIERS. */
	static const unsigned char flags[] = { 0x01, 0x01, 0x03, 0x02,
					       0x04, 0x08, 0x10, 0x20 };
	static const char qualifiers[] = KOBJC_QUALIFIERS;
	unsigned int found = 0;

	for (const char *end = objc_skip_type_qualifiers(type); type < end;
	     type++)
		found |= flags[strchr(qualifiers, *type) - qualifiers];
	return found;
}

const char *objc_skip_offset(const char *type)
{
	type += *type == '+';
	type += *type == '-';
	return type + strspn(type, KOBJC_DIGITS);
}
