// SPDX-License-Identifier: MIT
/*
 * launch [--quiet|--locate] COMMAND [ARG...]: runs it in a new cgroup, and
 * prints its time from exec to exit and its peak memory. Only for a guest, where
 * it is root. Both options throw its output away, and the second preloads the
 * whereabouts.so that lies beside this program.
 */
#include "sample.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>

static void join_cgroup(int cgroup)
{
	int members = openat(cgroup, "cgroup.procs", O_WRONLY | O_CLOEXEC);

	REQUIRE(write(members, "0", 1) == 1);
}

static long peak_memory(int cgroup)
{
	int peak = openat(cgroup, "memory.peak", O_RDONLY);
	char text[32] = "";

	REQUIRE(read(peak, text, sizeof(text) - 1) > 0);
	return strtol(text, NULL, 10);
}

static void apply_option(const char *option)
{
	int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
	char *whereabouts;

	if (!strcmp(option, "--locate")) {
		REQUIRE(asprintf(&whereabouts, "%s/whereabouts.so",
				 dirname(program_invocation_name)) > 0);
		setenv("LD_PRELOAD", whereabouts, true);
	}
	dup2(STDOUT_FILENO, FIGURES_FD);
	dup2(nowhere, STDOUT_FILENO);
	dup2(nowhere, STDERR_FILENO);
}

int main(int argc, char **argv)
{
	char path[] = "/sys/fs/cgroup/bench-XXXXXX";
	double *start = mmap(NULL, sizeof(*start), PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int cgroup, status;
	pid_t child;

	REQUIRE(argc > 1 && start != MAP_FAILED && mkdtemp(path));
	cgroup = open(path, O_DIRECTORY | O_CLOEXEC);
	*start = 0;
	child = fork();
	if (!child) {
		if (argv[1][0] == '-')
			apply_option(*++argv);
		join_cgroup(cgroup);
		*start = nanoseconds();
		REQUIRE(!execv(argv[1], argv + 1));
	}
	REQUIRE(child > 0 && waitpid(child, &status, 0) == child && !status);
	printf("time %f\n", nanoseconds() - *start);
	printf("memory %ld\n", peak_memory(cgroup));
	REQUIRE(!rmdir(path));
	return 0;
}
