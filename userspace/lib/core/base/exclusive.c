// SPDX-License-Identifier: MIT
/* The two libraries export the same names, so a process can have only one. */

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "exclusive.h"
#include "report.h"

struct paths {
	const char *apple;
	const char *gnu;
};

static int note_path(struct dl_phdr_info *info, size_t size, void *data)
{
	struct paths *paths = data;

	(void)size;
	if (!strcmp(basename(info->dlpi_name), "libkobjc.so.1"))
		paths->apple = info->dlpi_name;
	if (!strcmp(basename(info->dlpi_name), "libobjc.so.4"))
		paths->gnu = info->dlpi_name;
	return 0;
}

/* GCC's own library has the same file name, and lacks this symbol. */
static bool is_ours(const char *gnu_path)
{
	void *handle = dlopen(gnu_path, RTLD_LAZY | RTLD_NOLOAD);

	return handle && dlsym(handle, "kobjc_module_version");
}

void kobjc_refuse_other_front_end(void)
{
	struct paths paths = {};

	dl_iterate_phdr(note_path, &paths);
	if (!paths.apple || !paths.gnu || !is_ours(paths.gnu))
		return;
	kobjc_report(
		"a process cannot use both %s and %s; build all of its Objective-C for one of them",
		paths.apple, paths.gnu);
	exit(EXIT_FAILURE);
}
