// SPDX-License-Identifier: MIT
/*
 * forks serve: times forks of a process that has used all but one class.
 * forks workers: prints the memory of that process and of 16 workers. It has to
 * be alone in its cgroup.
 */
#include "methods.h"
#include "sample.h"

#include <sys/wait.h>

#define WORKERS 16
#define OWN_METHODS 8
#define ROUNDS 3

static pid_t start(void (*body)(long argument), long argument)
{
	pid_t child = fork();

	REQUIRE(child >= 0);
	if (!child) {
		body(argument);
		_exit(0);
	}
	return child;
}

static void finish(pid_t child)
{
	int status;

	REQUIRE(waitpid(child, &status, 0) == child && !status);
}

static void send_once(long unused)
{
	REQUIRE([objects[0] FIRST_METHOD:0] == 1);
}

static void fork_and_send(long receivers, long forks)
{
	finish(start(send_once, 0));
}

static void exec_true(long unused)
{
	REQUIRE(!execl("/bin/true", "true", NULL));
}

static void fork_and_exec(long receivers, long forks)
{
	finish(start(exec_true, 0));
}

@interface Unused : Root
@end
@implementation Unused
@end

/* On kobjc either of these gives the child a copy of the runtime. */
static void use_new_names(long unused)
{
	REQUIRE([[Unused new] FIRST_METHOD:0] == 1);
	REQUIRE(!class_respondsToSelector(object_getClass(objects[0]),
					  sel_registerName("novel")));
}

static void fork_and_use_new_names(long receivers, long forks)
{
	finish(start(use_new_names, 0));
}

/* Nothing has sent these or even named them, so the first of each misses. */
static void send_own_method(long number, long which)
{
	char name[64];
	SEL selector;
	void (*method)(id self, SEL selector);

	snprintf(name, sizeof(name), "c%ldm%ld", number, which);
	selector = sel_registerName(name);
	method = (void *)class_getMethodImplementation(
		object_getClass(objects[number]), selector);
	method(objects[number], selector);
}

static int ready[2], released[2];

static void work(long worker)
{
	char byte = 0;

	for (int round = 0; round < ROUNDS; round++) {
		for (long i = 0; i < object_count; i++) {
			REQUIRE([objects[i] FIRST_METHOD:0] == 1);
			send_own_method(i, (worker + round) % OWN_METHODS);
		}
	}
	close(released[1]);
	REQUIRE(write(ready[1], &byte, 1) == 1);
	close(ready[1]);
	REQUIRE(!read(released[0], &byte, 1));
}

/* The number after @key in one of this cgroup's files. */
static long cgroup_number(const char *name, const char *key)
{
	char group[256], path[512], text[4096] = "";
	FILE *file = fopen("/proc/self/cgroup", "re");

	REQUIRE(file && fscanf(file, "0::%255s", group) == 1);
	snprintf(path, sizeof(path), "/sys/fs/cgroup%s/%s", group, name);
	file = freopen(path, "re", file);
	REQUIRE(file && fread(text, 1, sizeof(text) - 1, file));
	fclose(file);
	REQUIRE(strstr(text, key));
	return strtol(strstr(text, key) + strlen(key), NULL, 10);
}

static void measure_workers(void)
{
	pid_t workers[WORKERS];
	char byte;

	if (runtime_descriptor() >= 0)
		printf("copy %ld\n", runtime_count("kernel-bytes"));
	REQUIRE(!pipe(ready) && !pipe(released));
	for (int i = 0; i < WORKERS; i++)
		workers[i] = start(work, i);
	close(ready[1]);
	while (read(ready[0], &byte, 1))
		;

	printf("kernel %ld\n", cgroup_number("memory.stat", "\nkernel "));
	printf("all %ld\n", cgroup_number("memory.current", ""));
	close(released[1]);
	for (int i = 0; i < WORKERS; i++)
		finish(workers[i]);
}

int main(int argc, char **argv)
{
	const struct workload workloads[] = {
		{ "send", fork_and_send, NULL, 1, 1, .once = true },
		{ "exec", fork_and_exec, NULL, 1, 1, .once = true },
		{ "new", fork_and_use_new_names, NULL, 1, 1, .once = true },
		{ 0 },
	};

	REQUIRE(argc == 2);
	use_classes();
	if (!strcmp(argv[1], "workers"))
		measure_workers();
	else
		serve(workloads);
	return 0;
}
