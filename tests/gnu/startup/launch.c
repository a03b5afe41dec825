// SPDX-License-Identifier: MIT
/* A library whose constructor has a thread open a bundle while the launch goes on. */

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

static pthread_t thread;

static void *open_bundle(void *unused)
{
	return dlopen("libslow.so", RTLD_NOW);
}

__attribute__((constructor)) static void start(void)
{
	alarm(20);
	pthread_create(&thread, NULL, open_bundle, NULL);
	usleep(200000);
}

__attribute__((destructor)) static void finish(void)
{
	pthread_join(thread, NULL);
}
