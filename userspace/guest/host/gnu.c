// SPDX-License-Identifier: MIT
/* --gnu: has the dynamic loader find our libobjc.so.4 before the system's. */
#include "host.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static void search_first(const char *library)
{
	const char *others = getenv("LD_LIBRARY_PATH");
	char *directory = format_string("%s", library), *path;

	/* The loader would pass over it, and take GCC's without a word. */
	if (access(library, R_OK))
		die("--gnu needs %s: %m", library);
	if (strpbrk(library, ":;$"))
		die("--gnu cannot put %s in LD_LIBRARY_PATH, since it has ':', ';' or '$'",
		    library);

	path = format_string("%s%s%s", dirname(directory),
			     others && *others ? ":" : "", others ?: "");
	if (setenv("LD_LIBRARY_PATH", path, true))
		die("out of memory");
	free(path);
	free(directory);
}

static bool gains_privileges(const char *program)
{
	struct stat status;

	return (!stat(program, &status) &&
		status.st_mode & (S_ISUID | S_ISGID)) ||
	       getxattr(program, "security.capability", NULL, 0) > 0;
}

/* Takes the path from "\tNAME => PATH (ADDRESS)" or "\tPATH (ADDRESS)". */
static const char *listed_path(char *line)
{
	char *arrow = strstr(line, " => "), *address = strrchr(line, '(');

	if (address && address > line)
		address[-1] = '\0';
	return arrow ? arrow + strlen(" => ") : line + strspn(line, "\t");
}

static bool is_other_runtime(const char *path, const char *library)
{
	const char *name = strrchr(path, '/');
	struct stat found, ours;

	return name && !strncmp(name, "/libobjc.so", strlen("/libobjc.so")) &&
	       !stat(path, &found) && !stat(library, &ours) &&
	       (found.st_dev != ours.st_dev || found.st_ino != ours.st_ino);
}

/*
 * Asks the loader, which runs none of the code, for the libraries of @program.
 * It lists none for a script, or for a program that could not start anyway.
 */
static char *find_other_runtime(const char *program, const char *library)
{
	char *argv[] = { NULL, "--list", (char *)program, NULL };
	char *line = NULL, *other = NULL;
	size_t size = 0;
	Dl_info loader;
	FILE *list;
	pid_t pid;

	if (!dladdr((void *)getauxval(AT_BASE), &loader))
		die("--gnu cannot find the dynamic loader");
	argv[0] = (char *)loader.dli_fname;
	list = read_command(argv, true, &pid);
	while (!other && getline(&line, &size, list) > 0) {
		const char *path = listed_path(line);

		if (is_other_runtime(path, library))
			other = format_string("%s", path);
	}
	free(line);
	fclose(list);
	waitpid(pid, NULL, 0);
	return other;
}

static void refuse_preloading(const char *library)
{
	char *self = format_string("/proc/%d/exe", getpid());
	/* This program links no runtime, so any that it gets is preloaded. */
	const char *other = find_other_runtime(self, library);

	if (other)
		die("--gnu cannot be used while LD_PRELOAD brings in %s",
		    other);
	free(self);
}

static void refuse_escape(const char *program, const char *library)
{
	const char *other;

	if (gains_privileges(program))
		die("--gnu cannot run %s: it is set-ID or has capabilities, "
		    "so it ignores LD_LIBRARY_PATH",
		    program);
	other = find_other_runtime(program, library);
	if (other)
		die("--gnu cannot run %s: it would load %s, through a DT_RPATH or a full path",
		    program, other);
}

static void choose_here(const char *command)
{
	char *library = installed_path("lib/kobjc/gnu/libobjc.so.4");
	char *program = find_program(command);

	search_first(library);
	if (getenv("LD_PRELOAD"))
		refuse_preloading(library);
	/* Whatever executes it will say that there is no such program. */
	if (program)
		refuse_escape(program, library);
	free(program);
	free(library);
}

void choose_gnu_library(struct options *options)
{
	/* Only the guest's own loader can read the guest's programs. */
	if (IS_CROSS)
		options->command = prepend_words(
			prepend_words(options->command, "--gnu", "--"),
			installed_path("guest-bin/kobjc-run"), "--timeout=0");
	else
		choose_here(options->command[0]);
}
