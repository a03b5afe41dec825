// SPDX-License-Identifier: MIT
/*
 * glibc's pthread_atfork() is a static object that needs the start files. On
 * Debian 12 none of those has the marks of branch protection, so linking them
 * would take the library's away.
 */

#include <pthread.h>

/* The Linux Standard Base specifies it. */
int __register_atfork(void (*prepare)(void), void (*parent)(void),
		      void (*child)(void), void *image);

/* The library is never unloaded, so the handlers belong to no image. */
__attribute__((visibility("hidden"))) int
pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
	return __register_atfork(prepare, parent, child, NULL);
}
