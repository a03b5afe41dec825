// SPDX-License-Identifier: MIT
/*
 * Preloaded into a program, prints at exit where libobjc.so.4 lies, for a
 * profile that is taken from outside the guest; and on kobjc the kernel entries.
 */
#include "sample.h"

#include <dlfcn.h>

__attribute__((destructor)) static void print_figures(void)
{
	struct dl_find_object runtime;

	REQUIRE(!_dl_find_object(dlsym(RTLD_DEFAULT, "objc_get_class"),
				 &runtime));
	dprintf(FIGURES_FD, "start %lu\nend %lu\n",
		(unsigned long)runtime.dlfo_map_start,
		(unsigned long)runtime.dlfo_map_end);
	if (runtime_descriptor() >= 0)
		dprintf(FIGURES_FD, "entries %ld\n", kernel_entries());
}
