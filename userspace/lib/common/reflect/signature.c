// SPDX-License-Identifier: MIT
/* A method's encoding in parts: its return type, and then its arguments' types. */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/lock.h"
#include "core/base/report.h"
#include "encoding/front-end.h"
#include "reflect/front-end.h"

KOBJC_EXPORT const char *method_getTypeEncoding(Method method)
{
	return method ? method->types : NULL;
}

/* Returns NULL if there is no such argument. */
static const char *find_argument(Method method, unsigned int index)
{
	const char *type = method_getTypeEncoding(method);

	if (!type || !*type)
		return NULL;
	for (type = objc_skip_argspec(type); *type && index; index--)
		type = objc_skip_argspec(type);
	return *type ? type : NULL;
}

static size_t length_of(const char *type)
{
	return type && *type ? kobjc_end_of_argument(type) - type : 0;
}

static char *copy_type(const char *type)
{
	return type ? kobjc_must(strndup(type, length_of(type))) : NULL;
}

static void fill_buffer(const char *type, char *buffer, size_t size)
{
	size_t length = length_of(type);

	if (!buffer)
		return;
	memset(buffer, 0, size);
	if (length)
		memcpy(buffer, type, length < size ? length : size);
}

KOBJC_EXPORT unsigned int method_getNumberOfArguments(Method method)
{
	unsigned int count = 0;

	for (const char *type = find_argument(method, 0); type && *type;
	     count++)
		type = objc_skip_argspec(type);
	return count;
}

KOBJC_EXPORT char *method_copyReturnType(Method method)
{
	return copy_type(method_getTypeEncoding(method));
}

KOBJC_EXPORT char *method_copyArgumentType(Method method, unsigned int index)
{
	return copy_type(find_argument(method, index));
}

KOBJC_EXPORT void method_getReturnType(Method method, char *buffer, size_t size)
{
	fill_buffer(method_getTypeEncoding(method), buffer, size);
}

KOBJC_EXPORT void method_getArgumentType(Method method, unsigned int index,
					 char *buffer, size_t size)
{
	fill_buffer(find_argument(method, index), buffer, size);
}

static int compare_descriptions(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct objc_method_description));
}

/*
 * A Method holds its selector's text and not the SEL, so it cannot serve as
 * its own description. Descriptions are kept by content, which leaves nothing
 * to forget when a method goes and another takes its address.
 */
KOBJC_EXPORT struct objc_method_description *
method_getDescription(Method method)
{
	static void *descriptions;
	struct objc_method_description *wanted, *kept;

	if (!method)
		return NULL;

	wanted = kobjc_must(malloc(sizeof(*wanted)));
	wanted->name = method_getName(method);
	wanted->types = (char *)method->types;

	KOBJC_HOLD(kobjc_tree_lock);
	kept = *(void **)kobjc_must(
		tsearch(wanted, &descriptions, compare_descriptions));
	if (kept != wanted)
		free(wanted);
	return kept;
}
