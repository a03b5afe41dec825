// SPDX-License-Identifier: MIT
/* What some commands need of kobjc-run: gdb its script, and a sanitizer QEMU. */
#include "host.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *resolve_program(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode) ||
	    access(path, X_OK))
		return NULL;
	return realpath(path, NULL);
}

/* The file that execvp() would run, or NULL. */
char *find_program(const char *command)
{
	char *path, *rest, *program = NULL;

	if (strchr(command, '/'))
		return resolve_program(command);

	path = format_string("%s", getenv("PATH") ?: "/bin:/usr/bin");
	for (rest = path; rest && !program;) {
		const char *directory = strsep(&rest, ":");
		char *file = format_string(
			"%s/%s", *directory ? directory : ".", command);

		program = resolve_program(file);
		free(file);
	}
	free(path);
	return program;
}

static bool is_gdb(const char *command)
{
	const char *name = basename(command);

	return !strcmp(name, "gdb") || !strcmp(name, "gdb-multiarch");
}

/*
 * gdb trusts no script outside its own directory unless it is told to. Reading
 * ours at once also lets it set breakpoints in a stripped program before it runs.
 */
char **prepare_gdb(char **command)
{
	char **words = command + 1, *libraries, *trust;

	if (!is_gdb(command[0]))
		return command;
	libraries = installed_path("lib");
	trust = format_string(
		"--init-eval-command=add-auto-load-safe-path %s/libkobjc.so.1-gdb.py:%s/kobjc/gnu",
		libraries, libraries);
	free(libraries);
	words = prepend_words(words, "--init-command",
			      installed_path("share/kobjc/gdb/load.py"));
	return prepend_words(words, command[0], trust);
}

/* The sanitizer's entry point is a dynamic symbol, whether defined or needed. */
static bool names_sanitizer(Elf *elf, Elf_Scn *section)
{
	Elf_Data *symbols = elf_getdata(section, NULL);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
		return false;
	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		const char *name =
			elf_strptr(elf, header.sh_link, symbol.st_name) ?: "";

		if (!strcmp(name, "__asan_init") ||
		    !strcmp(name, "__tsan_init"))
			return true;
	}
	return false;
}

static bool is_sanitized(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf_Scn *section = NULL;
	bool found = false;
	Elf *elf;

	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	while (!found && (section = elf_nextscn(elf, section)))
		found = names_sanitizer(elf, section);
	elf_end(elf);
	close(fd);
	return found;
}

/* Any word may be the program, as after env, timeout or gdb. Returns it, or NULL. */
const char *find_sanitized_program(char **command)
{
	for (; *command; command++) {
		char *program = find_program(*command);
		bool found = program && is_sanitized(program);

		free(program);
		if (found)
			return *command;
	}
	return NULL;
}
