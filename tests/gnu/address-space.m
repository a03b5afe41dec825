// SPDX-License-Identifier: MIT
/* Uses so many MiB of selector names, and prints its virtual size in MiB. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "root.h"

#define NAME_SIZE 4096

int main(int argc, char **argv)
{
	long count = (atol(argv[1]) << 20) / NAME_SIZE;
	char text[NAME_SIZE];
	FILE *sizes;

	for (long i = 0; i < count; i++) {
		snprintf(text, sizeof(text), "%0*d", NAME_SIZE - 1, (int)i);
		if (class_respondsToSelector(CLASS(Root),
					     sel_registerName(text)))
			return 2;
	}

	sizes = fopen("/proc/self/statm", "r");
	if (!sizes || !fgets(text, sizeof(text), sizes))
		return 2;
	printf("%ld\n", atol(text) * sysconf(_SC_PAGESIZE) >> 20);
	return fclose(sizes);
}
