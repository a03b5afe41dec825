// SPDX-License-Identifier: MIT
/* What every subcommand does with its arguments: checks them, and opens its output. */

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

#include "tool.h"

void refer_to_help(void)
{
	fputs("Try 'kobjc --help'.\n", stderr);
	exit(EXIT_USAGE);
}

void usage_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fputs("kobjc: ", stderr);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
	refer_to_help();
}

long parse_number(const char *what, const char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (!isdigit(*text) || *end || number < 1 || number > INT_MAX)
		usage_error("%s must be a number from 1 to %d, not '%s'", what,
			    INT_MAX, escape(text));
	return number;
}

FILE *open_output(const char *path)
{
	FILE *stream = fopen(path, "we");

	if (!stream)
		fail(errno, "cannot write %s", escape(path));
	return stream;
}

void close_output(FILE *stream, const char *name)
{
	bool failed = ferror(stream);

	if (fclose(stream))
		fail(errno, "cannot write %s", name);
	if (failed)
		fail(0, "cannot write %s", name);
}
