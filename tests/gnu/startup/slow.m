// SPDX-License-Identifier: MIT
/* Keeps its thread inside dlopen(), ahead of its library's Objective-C. */

#include <unistd.h>

__attribute__((constructor(200))) static void dawdle(void)
{
	usleep(500000);
}
