// SPDX-License-Identifier: MIT
/* Calls whose failure ends kobjc-run. A running guest dies with its parent. */
#include "host.h"

#include <err.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	verrx(EXIT_GUEST_FAILED, format, args);
}

char *format_string(const char *format, ...)
{
	va_list args;
	char *string;
	int length;

	va_start(args, format);
	length = vasprintf(&string, format, args);
	va_end(args);
	if (length < 0)
		die("out of memory");
	return string;
}

FILE *open_buffer(char **bytes, size_t *size)
{
	FILE *stream = open_memstream(bytes, size);

	if (!stream)
		die("out of memory");
	return stream;
}

void open_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC))
		die("cannot make a pipe: %m");
}

/* Starts @argv without input, and returns its output. @quiet drops its errors. */
FILE *read_command(char **argv, bool quiet, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	int ends[2], error;
	FILE *output;

	open_pipe(ends);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
					 O_RDONLY, 0);
	if (quiet)
		posix_spawn_file_actions_addopen(&actions, STDERR_FILENO,
						 "/dev/null", O_WRONLY, 0);
	error = posix_spawn(pid, argv[0], &actions, NULL, argv, environ);
	if (error)
		die("cannot run %s: %s", argv[0], strerror(error));
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);

	output = fdopen(ends[0], "r");
	if (!output)
		die("out of memory");
	return output;
}

char **prepend_words(char **argv, char *first, char *second)
{
	size_t count = 0;
	char **longer;

	while (argv[count])
		count++;
	longer = (char **)calloc(count + 3, sizeof(*longer));
	if (!longer)
		die("out of memory");
	longer[0] = first;
	longer[1] = second;
	for (size_t i = 0; i < count; i++)
		longer[i + 2] = argv[i];
	return longer;
}

/* Relative to this program, so that build and installed trees can be moved. */
char *installed_path(const char *name)
{
	char *self = realpath("/proc/self/exe", NULL);
	char *path;

	if (!self)
		die("cannot find this program through /proc/self/exe: %m");
	path = format_string("%s/%s", dirname(dirname(self)), name);
	free(self);
	return path;
}
