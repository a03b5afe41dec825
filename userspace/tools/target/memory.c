// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

#include "memory.h"

#define MAX_STRING 0x10000
/* Divides every page size, so a piece is readable either whole or not at all. */
#define PIECE 256

bool read_memory(pid_t pid, void *to, const void *from, size_t size)
{
	struct iovec here = { to, size }, there = { (void *)from, size };

	if (process_vm_readv(pid, &here, 1, &there, 1, 0) == (ssize_t)size)
		return true;
	memset(to, 0, size);
	return false;
}

char *read_string(pid_t pid, const char *from)
{
	static char bytes[MAX_STRING + PIECE];

	for (size_t length = 0, size; length < MAX_STRING; length += size) {
		uintptr_t at = (uintptr_t)from + length;

		size = PIECE - at % PIECE;
		if (!read_memory(pid, bytes + length, remote(at), size))
			break;
		if (memchr(bytes + length, '\0', size))
			return format_string("%s", bytes);
	}
	return NULL;
}

json_t *read_text(pid_t pid, const char *from)
{
	char *bytes = read_string(pid, from);
	json_t *value = text_value(bytes);

	free(bytes);
	return value;
}

bool string_equals(pid_t pid, const char *at, const char *string)
{
	char *bytes = read_string(pid, at);
	bool holds = bytes && !strcmp(bytes, string);

	free(bytes);
	return holds;
}
