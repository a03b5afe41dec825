// SPDX-License-Identifier: MIT
/* --gnu: has the dynamic loader find our libobjc.so.4 before the system's. */
#include "host.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void choose_gnu_library(void)
{
	char *library = installed_path("lib/kobjc/gnu/libobjc.so.4");
	const char *others = getenv("LD_LIBRARY_PATH");
	char *path;

	/* The loader would pass over it, and take GCC's without a word. */
	if (access(library, R_OK))
		die("--gnu needs %s: %m", library);
	if (strpbrk(library, ":;$"))
		die("--gnu cannot put %s in LD_LIBRARY_PATH, since it has ':', ';' or '$'",
		    library);

	path = format_string("%s%s%s", dirname(library),
			     others && *others ? ":" : "", others ?: "");
	if (setenv("LD_LIBRARY_PATH", path, true))
		die("out of memory");
	free(path);
	free(library);
}
