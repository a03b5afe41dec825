/* SPDX-License-Identifier: MIT */
/*
 * The programs here print what they see, and compare.sh holds that against what
 * they print on GCC's library. So they print no address, and no wording of the
 * library's own.
 */
#ifndef TESTS_GNU_TRANSCRIPT_H
#define TESTS_GNU_TRANSCRIPT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define show(value) printf("%s = %ld\n", #value, (long)(value))
#define show_text(value) printf("%s = %s\n", #value, or_null(value))

/* Runs a statement that may be fatal in a child, and shows how that ended. */
#define show_ending(statement)                    \
	do {                                      \
		if (in_quiet_child(#statement)) { \
			statement;                \
			exit(0);                  \
		}                                 \
	} while (0)

static inline const char *or_null(const char *text)
{
	return text ? text : "(null)";
}

static inline int in_quiet_child(const char *what)
{
	int status;

	fflush(stdout);
	if (!fork()) {
		setvbuf(stdout, NULL, _IONBF, 0);
		close(STDERR_FILENO);
		return 1;
	}
	wait(&status);
	printf("%s: exit status %d, signal %d\n", what, WEXITSTATUS(status),
	       WTERMSIG(status));
	return 0;
}

static inline int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* For a list whose order the two libraries do not share. */
static inline void show_sorted(const char **names, size_t count)
{
	qsort((void *)names, count, sizeof(*names), compare_names);
	for (size_t i = 0; i < count; i++)
		puts(names[i]);
}

#endif /* TESTS_GNU_TRANSCRIPT_H */
