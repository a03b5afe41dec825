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

static const char *const limits[] = {
	[KOBJC_LIMIT_NAME] = "bytes in a name",
	[KOBJC_LIMIT_IMAGES] = "images",
	[KOBJC_LIMIT_CLASSES] = "classes",
	[KOBJC_LIMIT_CATEGORIES] = "categories",
	[KOBJC_LIMIT_SELECTORS] = "selectors",
	[KOBJC_LIMIT_REFERENCES] = "selector references in an image",
	[KOBJC_LIMIT_METHODS] = "methods in a class or category",
	[KOBJC_LIMIT_IVARS] = "ivars in a class",
	[KOBJC_LIMIT_ADDITIONS] = "additions to a class at run time",
	[KOBJC_LIMIT_DEPTH] = "levels of inheritance",
	[KOBJC_LIMIT_INSTANCE_SIZE] = "bytes in an instance",
	[KOBJC_LIMIT_ARENA] = "bytes in the arena (KOBJC_ARENA_MB)",
	[KOBJC_LIMIT_MEMORY] = "bytes of kernel memory (max_memory_mb)",
};

void kobjc_describe_error(char cause[KOBJC_CAUSE_SIZE], int error,
			  const struct kobjc_header *request)
{
	void *culprit = (void *)(uintptr_t)request->culprit;
	uint32_t limit = request->limit;

	if (error == -E2BIG && limit &&
	    limit < sizeof(limits) / sizeof(*limits))
		snprintf(cause, KOBJC_CAUSE_SIZE, "over the limit of %llu %s",
			 request->culprit, limits[limit]);
	else if (error == -ENOENT)
		snprintf(
			cause, KOBJC_CAUSE_SIZE,
			"%p is not known to the runtime; was its image linked with -lkobjc?",
			culprit);
	else if (error == -ENOMSG)
		snprintf(cause, KOBJC_CAUSE_SIZE,
			 "%p is not a selector; use sel_registerName()",
			 culprit);
	else if (error == -ELOOP)
		snprintf(cause, KOBJC_CAUSE_SIZE,
			 "class %p would be its own ancestor", culprit);
	else if (error == -EPERM)
		snprintf(
			cause, KOBJC_CAUSE_SIZE,
			"this process was not made by fork(), so it has no runtime");
	else if (culprit)
		snprintf(cause, KOBJC_CAUSE_SIZE, "%s (at %p)",
			 strerror(-error), culprit);
	else
		snprintf(cause, KOBJC_CAUSE_SIZE, "%s", strerror(-error));
}
