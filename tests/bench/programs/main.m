// SPDX-License-Identifier: MIT
/*
 * programs serve JOB [thread]  times "small" and "large" on request
 * programs once JOB            runs the large size, for its peak memory
 * programs                     runs each job at the small size, as a test
 */
#include <malloc.h>
#include <pthread.h>

#include "jobs.h"
#include "sample.h"

enum { SMALL, LARGE };
/* A large job has this many times the size, and a sample as many small ones. */
#define SCALE 50

static const struct job {
	const char *name;
	job_fn *run;
	long small_size;
	unsigned long checksums[2];
} jobs[] = {
	{ "orders", orders, 1000, { 0x46540b1dc3af1ed7, 0xd89c174299650e4f } },
	{ "tree", tree, 500, { 0x41ae1a7aac081a0c, 0x814a149620db3049 } },
	{ "sort", sort, 500, { 0x11ff1a8271f1d5c8, 0x202e34e94d41c68a } },
	{ "words", words, 4000, { 0x8980, 0x1b6e50 } },
	{ "numbers", numbers, 2000, { 0x182b4, 0x4bd32f } },
	{ "strings", strings, 400, { 0x56849c, 0x1101ca75 } },
	{ "blocks", blocks, 400, { 0xb87f673de5bd6de0, 0xb81ea0f778bb240 } },
	{ "delegates",
	  delegates,
	  400,
	  { 0x6be309397fc25fd8, 0x68fc92da2f61522c } },
	{ "observing",
	  observing,
	  200,
	  { 0xd8c7519e0b2c5ffc, 0x479f29a3f138a651 } },
	{ "notifications", notifications, 1000, { 0x43ce982, 0x8ccb7ea5fa3 } },
	{ "keypaths",
	  keypaths,
	  400,
	  { 0x1b8e6ed09771e687, 0x61eef5a5cf0c6d04 } },
	{ "json", json, 200, { 0x6cb57c1210ecd4f6, 0x3cdc7e4064906d23 } },
	{ "archive", archive, 5, { 0x156c2511cb242, 0x7d8253d0c508b740 } },
	{ "pipeline",
	  pipeline,
	  3000,
	  { 0x40c5a8abce86d6bf, 0x912916ab9308c3cb } },
	{ "sharing", sharing, 200, { 0xad8af477bb14000, 0x368a31944c6091c0 } },
	{ "interpreter",
	  interpreter,
	  100,
	  { 0x7ac1a72b2acd3ad2, 0x629e54c4498a357e } },
	{ "routes", routes, 500, { 0x4c86762, 0x1850f2a7d } },
	{ "cache", cache, 500, { 0x17e9bab3a5256c71, 0x6c716deb1ed2a3ce } },
	{ "particles",
	  particles,
	  200,
	  { 0xed4b793d9443516c, 0xedd048a3e084dcfd } },
	{},
};

static const struct job *job;

static void run(long scale, long times)
{
	unsigned long wanted = job->checksums[scale == 1 ? SMALL : LARGE], sum;

	while (times--) {
		@autoreleasepool {
			sum = job->run(job->small_size * scale);
		}
		if (sum != wanted) {
			printf("%s: checksum %#lx, not %#lx\n", job->name, sum,
			       wanted);
			exit(1);
		}
	}
}

static void *idle(void *unused)
{
	for (;;)
		pause();
}

static void serve_job(bool has_thread)
{
	static const struct workload workloads[] = {
		{ "small", run, NULL, 1, SCALE, true },
		{ "large", run, NULL, SCALE, 1, true },
		{},
	};
	pthread_t thread;

	/* A page fault costs UML a hundred times as much, so keep what is freed. */
	mallopt(M_TRIM_THRESHOLD, 1 << 30);
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	if (has_thread)
		REQUIRE(!pthread_create(&thread, NULL, idle, NULL));
	run(SCALE, 1);
	serve(workloads);
}

int main(int argc, char **argv)
{
	for (job = jobs; job->name; job++) {
		if (argc < 3)
			run(1, 1);
		else if (!strcmp(job->name, argv[2]))
			break;
	}
	if (argc < 3)
		return 0;
	REQUIRE(job->name);
	if (!strcmp(argv[1], "once"))
		run(SCALE, 1);
	else
		serve_job(argc > 3);
	return 0;
}
