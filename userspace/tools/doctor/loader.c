// SPDX-License-Identifier: MIT
/* Asks the dynamic loader, which runs none of the code, for libobjc.so.4. */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/tool.h"
#include "loader.h"

static FILE *list_libraries(pid_t *pid)
{
	char *argv[] = { NULL,
			 "--preload",
			 "libobjc.so.4",
			 "--list",
			 (char *)getauxval(AT_EXECFN),
			 NULL };
	posix_spawn_file_actions_t actions;
	int ends[2], error;
	Dl_info loader;
	FILE *list;

	if (!dladdr((void *)getauxval(AT_BASE), &loader))
		fail(0, "cannot find the dynamic loader");
	argv[0] = (char *)loader.dli_fname;
	if (pipe2(ends, O_CLOEXEC))
		fail(errno, "cannot make a pipe");

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
	error = posix_spawn(pid, argv[0], &actions, NULL, argv, environ);
	if (error)
		fail(error, "cannot run %s", argv[0]);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);

	list = fdopen(ends[0], "r");
	if (!list)
		fail(0, "out of memory");
	return list;
}

/* The real path in "\tlibobjc.so.4... => PATH (ADDRESS)", or NULL for another line. */
static char *listed_runtime(char *line)
{
	char *arrow = strstr(line, " => "), *address = strrchr(line, '(');

	if (strstr(line, "\tlibobjc.so.4") != line || !arrow || !address)
		return NULL;
	address[-1] = '\0';
	return realpath(arrow + strlen(" => "), NULL);
}

struct loaded_runtime ask_loader(void)
{
	struct loaded_runtime runtime = {};
	char *line = NULL;
	size_t size = 0;
	pid_t pid;
	FILE *list = list_libraries(&pid);

	while (getline(&line, &size, list) > 0) {
		char *path = listed_runtime(line);

		if (path && strstr(path, "/kobjc/switch/libobjc.so.4")) {
			runtime.is_through_switch = true;
		} else if (path && !runtime.path) {
			runtime.path = path;
			runtime.is_kobjc =
				strstr(path, "/kobjc/gnu/libobjc.so.4");
			continue;
		}
		free(path);
	}
	free(line);
	fclose(list);
	waitpid(pid, NULL, 0);
	return runtime;
}
