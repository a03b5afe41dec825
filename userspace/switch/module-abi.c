// SPDX-License-Identifier: MIT
/* Prints the ABI version of the module that is loaded, or fails without a word. */

#include <fcntl.h>
#include <linux/kobjc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>

int main(void)
{
	int fd = open("/dev/kobjc", O_RDONLY);
	int version = fd < 0 ? -1 : ioctl(fd, KOBJC_IOC_ABI_VERSION);

	if (version < 0)
		return EXIT_FAILURE;
	printf("%d\n", version);
	return EXIT_SUCCESS;
}
