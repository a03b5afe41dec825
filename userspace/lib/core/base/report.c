// SPDX-License-Identifier: MIT
/* Messages to the user. Each is one write, so those of threads do not mix. */

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "report.h"

#define TEXT_SIZE 1024
#define ESCAPE_LENGTH 4

/* C0, DEL, and either byte of a C1 control in UTF-8. */
static bool is_control(const unsigned char *text, size_t i)
{
	if (text[i] == 0xc2)
		return text[i + 1] >= 0x80 && text[i + 1] < 0xa0;
	if (text[i] >= 0x80 && text[i] < 0xa0)
		return i && text[i - 1] == 0xc2;
	return text[i] < 0x20 || text[i] == 0x7f;
}

__attribute__((format(printf, 1, 0))) static void report(const char *format,
							 va_list arguments)
{
	char line[32 + TEXT_SIZE * ESCAPE_LENGTH];
	unsigned char text[TEXT_SIZE];
	int saved_errno = errno;
	size_t length;

	vsnprintf((char *)text, sizeof(text), format, arguments);
	length = snprintf(line, sizeof(line), "kobjc[%d]: ", getpid());
	for (size_t i = 0; text[i]; i++)
		length += snprintf(line + length, sizeof(line) - length,
				   is_control(text, i) ? "\\x%02x" : "%c",
				   text[i]);
	line[length++] = '\n';

	/* Not write(), which would make each caller a cancellation point. */
	syscall(SYS_write, STDERR_FILENO, line, length);
	errno = saved_errno;
}

void kobjc_report(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
}

void kobjc_fatal(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
	abort();
}

void *kobjc_must(void *allocation)
{
	if (!allocation)
		kobjc_fatal("out of memory");
	return allocation;
}
