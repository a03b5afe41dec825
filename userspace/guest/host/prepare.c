// SPDX-License-Identifier: MIT
/* Asks kobjc-kernel, which builds them if need be, for the files to boot. */
#include "host.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start_helper(char **argv, int output)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;
	int error;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
					 O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	error = posix_spawn(&pid, argv[0], &actions, NULL, argv, environ);
	if (error)
		die("cannot run %s: %s", argv[0], strerror(error));
	posix_spawn_file_actions_destroy(&actions);
	return pid;
}

static char *read_line(FILE *stream)
{
	char *line = NULL;
	size_t size = 0;
	ssize_t length = getline(&line, &size, stream);

	/* The helper has said what went wrong. */
	if (length <= 0)
		exit(EXIT_GUEST_FAILED);
	line[length - 1] = '\0';
	return line;
}

void prepare_boot_files(struct boot_files *files, const char *kernel,
			const struct options *options)
{
	char *argv[3 + MAX_MAKE_VARIABLES + 1] = {
		installed_path("libexec/kobjc/kobjc-kernel"),
		options->no_module ? "boot-bare" : "boot",
		(char *)kernel,
	};
	FILE *paths;
	int ends[2];
	pid_t pid;

	for (size_t i = 0; i < options->make_variable_count; i++)
		argv[3 + i] = options->make_variables[i];
	open_pipe(ends);
	pid = start_helper(argv, ends[1]);
	close(ends[1]);
	paths = fdopen(ends[0], "r");
	if (!paths)
		die("out of memory");

	files->image = read_line(paths);
	files->initramfs = read_line(paths);
	files->module = options->no_module ? NULL : read_line(paths);

	fclose(paths);
	waitpid(pid, NULL, 0);
	free(argv[0]);
}
