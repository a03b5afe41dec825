// SPDX-License-Identifier: GPL-2.0-only
/* The tracepoints, and the form that names take in them. */

#include <linux/string_helpers.h>

#include "base/limits.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

/*
 * A name comes from the process and ends up on somebody's terminal, so each
 * backslash and each byte that is not printable ASCII becomes \xNN. Returns the
 * size that it needs; with a @size of zero it writes nothing.
 */
size_t kobjc_trace_text(char *to, size_t size, const char *text)
{
	size_t length;

	length = string_escape_mem(text, strnlen(text, KOBJC_MAX_TRACED_NAME),
				   to, size,
				   ESCAPE_HEX | ESCAPE_NAP | ESCAPE_APPEND,
				   "\\");
	if (size)
		to[min(length, size - 1)] = '\0';
	return length + 1;
}

/* @location is a __data_loc: the field's length above its offset in @entry. */
void kobjc_trace_field(void *entry, u32 location, const char *text)
{
	kobjc_trace_text(entry + lower_16_bits(location),
			 upper_16_bits(location), text);
}
