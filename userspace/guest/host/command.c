// SPDX-License-Identifier: MIT
/* What some commands need of kobjc-run: gdb its script, and a sanitizer QEMU. */
#include "host.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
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

static bool has_name(const char *strings, size_t size, const char *name)
{
	return memmem(strings, size, name, strlen(name) + 1);
}

/* The sanitizer's entry point is a dynamic symbol, whether defined or needed. */
static bool names_sanitizer(const char *file, size_t size)
{
	const Elf64_Ehdr *header = (const void *)file;

	if (size < sizeof(*header) || memcmp(file, ELFMAG, SELFMAG) != 0 ||
	    header->e_shoff > size ||
	    header->e_shnum > (size - header->e_shoff) / sizeof(Elf64_Shdr))
		return false;

	for (size_t i = 0; i < header->e_shnum; i++) {
		Elf64_Shdr table;

		memcpy(&table, file + header->e_shoff + i * sizeof(table),
		       sizeof(table));
		if (table.sh_type == SHT_STRTAB && table.sh_flags & SHF_ALLOC &&
		    table.sh_offset <= size &&
		    table.sh_size <= size - table.sh_offset)
			return has_name(file + table.sh_offset, table.sh_size,
					"__asan_init") ||
			       has_name(file + table.sh_offset, table.sh_size,
					"__tsan_init");
	}
	return false;
}

static bool is_sanitized(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *file = MAP_FAILED;
	struct stat status;
	bool found;

	if (fd < 0)
		return false;
	if (!fstat(fd, &status))
		file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd,
			    0);
	close(fd);
	if (file == MAP_FAILED)
		return false;
	found = names_sanitizer(file, status.st_size);
	munmap(file, status.st_size);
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
