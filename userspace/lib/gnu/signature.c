// SPDX-License-Identifier: MIT
/* The parts of a method's encoding. Each comes with its frame offset. */

#include <string.h>

#include "core/base/report.h"
#include "encoding.h"

/* Part zero is the return type. NULL if there is no such part. */
static const char *find_part(Method method, size_t index)
{
	const char *part = method ? method->types : "";

	for (; *part && index; index--)
		part = objc_skip_argspec(part);
	return *part ? part : NULL;
}

static size_t length_of(const char *part)
{
	return objc_skip_argspec(part) - part;
}

static char *copy_part(const char *part)
{
	return part ? kobjc_must(strndup(part, length_of(part))) : NULL;
}

static void fill_buffer(const char *part, char *buffer, size_t size)
{
	if (!buffer)
		return;
	memset(buffer, 0, size);
	if (part)
		memcpy(buffer, part,
		       length_of(part) < size ? length_of(part) : size);
}

KOBJC_EXPORT unsigned int method_getNumberOfArguments(Method method)
{
	unsigned int count = 0;

	for (const char *part = find_part(method, 1); part && *part; count++)
		part = objc_skip_argspec(part);
	return count;
}

KOBJC_EXPORT char *method_copyReturnType(Method method)
{
	return copy_part(find_part(method, 0));
}

KOBJC_EXPORT char *method_copyArgumentType(Method method, unsigned int index)
{
	return copy_part(find_part(method, (size_t)index + 1));
}

KOBJC_EXPORT void method_getReturnType(Method method, char *buffer, size_t size)
{
	fill_buffer(find_part(method, 0), buffer, size);
}

KOBJC_EXPORT void method_getArgumentType(Method method, unsigned int index,
					 char *buffer, size_t size)
{
	fill_buffer(find_part(method, (size_t)index + 1), buffer, size);
}
