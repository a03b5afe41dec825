// SPDX-License-Identifier: MIT
/* A C library whose constructor has the same instructions as the start object's. */
#include <stdlib.h>

static char zeros[256];

__attribute__((constructor)) static void pass_zeros(void)
{
	unsetenv(zeros);
}
