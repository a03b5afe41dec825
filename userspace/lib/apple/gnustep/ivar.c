// SPDX-License-Identifier: MIT
/* The types of an ivar, as key-value coding needs them for an NSValue. */
#include <string.h>

#include <objc/objc-gnustep.h>

/* A longer encoding is returned as it is. */
#define MAX_LENGTH 1023

const char *_objc_ivar_types_without_names(Ivar ivar)
{
	const char *types = ivar_getTypeEncoding(ivar);
	char plain[MAX_LENGTH + 1], *end = plain;
	bool is_in_name = false;

	if (!types || !strspn(types, "{([") || strlen(types) > MAX_LENGTH)
		return types;
	for (; *types; types++) {
		if (*types == '"')
			is_in_name = !is_in_name;
		else if (!is_in_name)
			*end++ = *types;
	}
	*end = '\0';
	/* The table of selectors keeps one copy of a text for ever. */
	return sel_getName(sel_registerName(plain));
}
