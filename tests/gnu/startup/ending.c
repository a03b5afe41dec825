// SPDX-License-Identifier: MIT
/* The end of a thread or a program that has opened the runtime. A hang is SIGALRM. */

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void *(*register_name)(const char *name);
static pthread_barrier_t step;
static pthread_t worker;

static void register_a_name(void)
{
	register_name("name");
}

/* With no file descriptor to spare, the runtime cannot start. */
static void fail_with_an_exit_handler(void)
{
	register_name =
		dlsym(dlopen("libobjc.so.4", RTLD_NOW), "sel_registerName");
	atexit(register_a_name);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){});
	register_a_name();
}

static void *open_and_wait(void *path)
{
	if (!dlopen(path, RTLD_NOW))
		_exit(2);
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	return NULL;
}

/* The constructor of joiner.c calls it, under the dynamic loader's lock. */
void end_worker(void)
{
	pthread_barrier_wait(&step);
	pthread_join(worker, NULL);
}

int main(int argc, char **argv)
{
	alarm(60);
	if (argc < 2) {
		fail_with_an_exit_handler();
		return 0;
	}
	pthread_barrier_init(&step, NULL, 2);
	pthread_create(&worker, NULL, open_and_wait, argv[1]);
	pthread_barrier_wait(&step);
	return !dlopen("libjoiner.so", RTLD_NOW);
}
