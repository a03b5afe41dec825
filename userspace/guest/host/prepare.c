// SPDX-License-Identifier: MIT
/* Asks kobjc-kernel, which builds them if need be, for the files to boot. */
#include "host.h"

#include <stdlib.h>
#include <sys/wait.h>

static char *read_line(FILE *stream, const struct options *options)
{
	char *line = NULL;
	size_t size = 0;
	ssize_t length = getline(&line, &size, stream);

	/* The helper has said what went wrong. */
	if (length <= 0 && options->instead_of_guest)
		die("this machine has the module, so you need no guest: %s",
		    options->instead_of_guest);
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
	pid_t pid;

	for (size_t i = 0; i < options->make_variable_count; i++)
		argv[3 + i] = options->make_variables[i];
	paths = read_command(argv, false, &pid);

	files->image = read_line(paths, options);
	files->initramfs = read_line(paths, options);
	files->usr = read_line(paths, options);
	files->module = options->no_module ? NULL : read_line(paths, options);

	fclose(paths);
	waitpid(pid, NULL, 0);
	free(argv[0]);
}
