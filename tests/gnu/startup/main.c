// SPDX-License-Identifier: MIT
/*
 * Reports on the class that it is given, after a thread has opened any further
 * arguments and the last has been closed again. Then it opens $THEN_OPEN.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *runtime;

static void *call(const char *function, const void *first, const void *second)
{
	return ((void *(*)(const void *, const void *))dlsym(
		runtime, function))(first, second);
}

static void *open_all(void *paths)
{
	void *last = NULL;

	for (char **path = (char **)paths; *path; path++) {
		last = dlopen(*path, RTLD_NOW);
		if (!last && !strstr(dlerror(), "static TLS"))
			_exit(2);
		if (!last) {
			puts("no static TLS is left");
			break;
		}
	}
	return last;
}

int main(int argc, char **argv)
{
	void *cls, *sel, *last;
	pthread_t thread;

	pthread_create(&thread, NULL, open_all, argv + 2);
	pthread_join(thread, &last);
	if (getenv("THEN_OPEN"))
		dlopen(getenv("THEN_OPEN"), RTLD_NOW);
	runtime = dlopen("libobjc.so.4", RTLD_NOW);
	if (!runtime)
		return puts(dlerror());
	if (last)
		dlclose(last);

	cls = call("objc_getClass", argv[1], NULL);
	sel = call("sel_registerName", "number", NULL);
	printf("%s %d\n", (char *)call("class_getName", cls, NULL),
	       ((int (*)(void))call("objc_msg_lookup", cls, sel))());
	puts(call("object_getClassName",
		  call("objc_getProtocol", "Numbered", NULL), NULL));
	fflush(stdout);
	if (!fork())
		_exit(0);
	return wait(NULL) < 0;
}
