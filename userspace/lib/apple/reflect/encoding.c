// SPDX-License-Identifier: MIT
/*
 * A method's encoding is its return type and then its argument types, each
 * followed by an optional frame offset: "i20@0:8f16".
 */
#include "encoding.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "apple/abi/abi.h"
#include "core/base/lock.h"
#include "core/base/report.h"

#define DIGITS "0123456789"
/* The qualifiers, and the pointer sign: all are followed by a type. */
#define TYPE_PREFIXES "rnNoORVjA+^"

struct span {
	const char *start;
	size_t length;
};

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

const char *kobjc_skip_type(const char *type)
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
		return type + 1 + strspn(type + 1, DIGITS);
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
static const char *next_type(const char *type)
{
	const char *next = kobjc_skip_type(type);

	if (*next == '+' || *next == '-' || *next == ',')
		next++;
	return next + strspn(next, DIGITS);
}

static struct span span_of(const char *type)
{
	return (struct span){ type, type ? kobjc_skip_type(type) - type : 0 };
}

static struct span return_type(Method method)
{
	return span_of(method_getTypeEncoding(method));
}

static struct span argument_type(Method method, unsigned int index)
{
	const char *type = method_getTypeEncoding(method);

	if (!type)
		return span_of(NULL);
	for (type = next_type(type); *type && index; index--)
		type = next_type(type);
	return span_of(*type ? type : NULL);
}

static char *copy_span(struct span span)
{
	return span.start ? kobjc_must(strndup(span.start, span.length)) : NULL;
}

static void fill_buffer(struct span span, char *buffer, size_t size)
{
	if (!buffer)
		return;
	memset(buffer, 0, size);
	if (span.start)
		memcpy(buffer, span.start,
		       span.length < size ? span.length : size);
}

unsigned int method_getNumberOfArguments(Method method)
{
	const char *type = method_getTypeEncoding(method);
	unsigned int count = 0;

	if (!type)
		return 0;
	for (type = next_type(type); *type; type = next_type(type))
		count++;
	return count;
}

char *method_copyReturnType(Method method)
{
	return copy_span(return_type(method));
}

char *method_copyArgumentType(Method method, unsigned int index)
{
	return copy_span(argument_type(method, index));
}

void method_getReturnType(Method method, char *buffer, size_t size)
{
	fill_buffer(return_type(method), buffer, size);
}

void method_getArgumentType(Method method, unsigned int index, char *buffer,
			    size_t size)
{
	fill_buffer(argument_type(method, index), buffer, size);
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
struct objc_method_description *method_getDescription(Method method)
{
	static void *descriptions;
	struct objc_method_description wanted, *kept;
	void **node;

	if (!method)
		return NULL;
	wanted.name = method_getName(method);
	wanted.types = (char *)method_getTypeEncoding(method);

	KOBJC_HOLD(kobjc_tree_lock);
	node = tfind(&wanted, &descriptions, compare_descriptions);
	if (node)
		return *node;
	kept = kobjc_must(malloc(sizeof(*kept)));
	*kept = wanted;
	kobjc_must(tsearch(kept, &descriptions, compare_descriptions));
	return kept;
}
