// SPDX-License-Identifier: MIT
/* Opens each library that the arguments name. */

#include <dlfcn.h>
#include <err.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		if (!dlopen(argv[i], RTLD_NOW))
			errx(2, "%s", dlerror());
}
