// SPDX-License-Identifier: MIT
/* Failure, and the calls that can only succeed or end the command. */

#include <core/kernel/remedy.h>
#include <errno.h>
#include <error.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tool.h"

int failure_status = EXIT_FAILURE;

void fail(int number, const char *format, ...)
{
	va_list arguments;
	char *message;

	va_start(arguments, format);
	if (vasprintf(&message, format, arguments) < 0)
		message = "out of memory";
	va_end(arguments);
	error(0, number, "%s", message);
	exit(failure_status);
}

char *format_string(const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0)
		fail(0, "out of memory");
	return text;
}

/* The memory is zeroed. */
void *allocate_array(size_t count, size_t size)
{
	void *memory = calloc(count ?: 1, size);

	if (!memory)
		fail(0, "out of memory");
	return memory;
}

void *allocate(size_t size)
{
	return allocate_array(size, 1);
}

void *reallocate(void *memory, size_t size)
{
	void *moved = realloc(memory, size);

	if (!moved)
		fail(0, "out of memory");
	return moved;
}

/* Makes room for one more than @count elements. Only this may have allocated @array. */
void *grow_array(void *array, size_t count, size_t size)
{
	bool is_full = !(count & (count - 1));

	return is_full ? reallocate(array, (2 * count ?: 1) * size) : array;
}

long long monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/*
 * For when nothing was found. A container may lack the device and still see
 * runtimes, so its absence alone is no failure.
 */
void require_module(void)
{
	if (access("/dev/kobjc", F_OK) &&
	    kobjc_module_state() == KOBJC_MODULE_ABSENT)
		fail(0,
		     "there is no /dev/kobjc: load the module (sudo modprobe kobjc), or run the program and this command in one guest (kobjc-run bash)");
}
