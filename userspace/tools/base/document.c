// SPDX-License-Identifier: MIT
/* Values in a document. Bytes from a process enter one by escape() alone. */

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "tool.h"

#define ESCAPE_LENGTH 4
#define NAME_COLUMN_WIDTH 32

/*
 * The length of the character at @bytes if it can be shown as it is, or zero.
 * Beyond ASCII that means letters and digits: other printable characters can
 * reorder the text around them.
 */
static size_t plain_length(const char *bytes)
{
	mbstate_t state = {};
	size_t length;
	wchar_t wide;

	if (isascii(*bytes))
		return isprint(*bytes) && *bytes != '\\';

	length = mbrtowc(&wide, bytes, strnlen(bytes, MB_CUR_MAX), &state);
	return length <= MB_CUR_MAX && iswalnum(wide) ? length : 0;
}

/* Returns valid UTF-8, with \xNN for each byte that is not plain text. */
char *escape(const char *bytes)
{
	char *text = allocate(strlen(bytes) * ESCAPE_LENGTH + 1);
	char *end = text;

	while (*bytes) {
		size_t length = plain_length(bytes);

		if (length)
			end = mempcpy(end, bytes, length);
		else
			end += sprintf(end, "\\x%02x", (unsigned char)*bytes);
		bytes += length ?: 1;
	}
	return text;
}

/* Undoes escape(), and the like escaping of the tracepoints. */
char *unescape(const char *text)
{
	char *bytes = allocate(strlen(text) + 1);

	for (char *end = bytes; *text; end++) {
		if (text[0] == '\\' && text[1] == 'x' && isxdigit(text[2]) &&
		    isxdigit(text[3])) {
			char digits[] = { text[2], text[3], '\0' };

			*end = (char)strtol(digits, NULL, 16);
			text += ESCAPE_LENGTH;
		} else {
			*end = *text++;
		}
	}
	return bytes;
}

/* Null for NULL. */
json_t *text_value(const char *bytes)
{
	json_t *value;
	char *text;

	if (!bytes)
		return json_null();
	text = escape(bytes);
	value = json_string(text);
	free(text);
	return value;
}

/* A string, since many readers round a number to 53 bits. Null for zero. */
json_t *address_value(uint64_t address)
{
	return address ? json_sprintf("%#" PRIx64, address) : json_null();
}

/* As clang names a method's function. @category may be NULL. */
json_t *method_name(bool meta, const char *cls, const char *category,
		    const char *selector)
{
	char *name = format_string("%c[%s%s%s%s %s]", meta ? '+' : '-', cls,
				   category ? "(" : "", category ?: "",
				   category ? ")" : "", selector);
	json_t *value = text_value(name);

	free(name);
	return value;
}

/* NULL if the member is null. */
const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

long long number_at(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

bool flag_at(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

/* @compare is given pointers to two json_t pointers, as qsort() would. */
void sort_array(json_t *array, int (*compare)(const void *, const void *))
{
	size_t count = json_array_size(array);
	json_t **items = allocate_array(count, sizeof(*items));

	for (size_t i = 0; i < count; i++)
		items[i] = json_incref(json_array_get(array, i));
	qsort(items, count, sizeof(*items), compare);
	for (size_t i = 0; i < count; i++)
		json_array_set_new(array, i, items[i]);
	free(items);
}

/* Prints escaped @text, and moves on to the second column of a table. */
void print_column(FILE *stream, int indent, const char *text)
{
	int gap = NAME_COLUMN_WIDTH - indent;
	mbstate_t state = {};
	wchar_t wide;

	fprintf(stream, "%*s%s", indent, "", text);
	while (*text && mbsrtowcs(&wide, &text, 1, &state) == 1)
		gap -= wcwidth(wide);
	fprintf(stream, "%*s  ", gap > 0 ? gap : 0, "");
}

/* A failure stays in the stream, for close_output() to find. */
void print_json(FILE *stream, const json_t *document)
{
	json_dumpf(document, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
	fputc('\n', stream);
}
