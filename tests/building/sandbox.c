// SPDX-License-Identifier: MIT
/*
 * A process that runs out of file descriptors, or gives up its rights. It uses
 * what both libraries have, and is linked with each.
 */
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <objc/runtime.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "check.h"

#define NOBODY 65534
#define LIMIT 32
#define THREADS 4
#define GENERATIONS 3

#define REFUSE(...)                                                           \
	filter((const int[]){ __VA_ARGS__, -1 }, SECCOMP_RET_ERRNO | refusal, \
	       SECCOMP_RET_ALLOW)

/* GCC's headers do not have it. */
const char *kobjc_unavailable_reason(void);

static int refusal = EPERM;

/* The list of system calls ends with -1. */
static void filter(const int *calls, unsigned int if_listed,
		   unsigned int otherwise)
{
	struct sock_filter code[64] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
	};
	struct sock_fprog program = { 1, code };

	for (; *calls >= 0; calls++) {
		code[program.len++] = (struct sock_filter)BPF_JUMP(
			BPF_JMP | BPF_JEQ | BPF_K, *calls, 0, 1);
		code[program.len++] = (struct sock_filter)BPF_STMT(
			BPF_RET | BPF_K, if_listed);
	}
	code[program.len++] =
		(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, otherwise);
	REQUIRE(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	REQUIRE(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

/* A new class each time, so that it needs the kernel. */
static void use_runtime(void)
{
	static int count;
	IMP method = (IMP)(void (*)(void))use_runtime;
	char name[32];
	Class cls;

	snprintf(name, sizeof(name), "Made%d",
		 __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED));
	cls = objc_allocateClassPair(Nil, name, 0);
	class_addMethod(cls, sel_registerName(name), method, "v@:");
	objc_registerClassPair(cls);
	CHECK_EQ(class_getMethodImplementation(cls, sel_registerName(name)),
		 method);
}

/* Unlike run_child(), this opens no file. Returns the wait status. */
static int status_of(void (*body)(void))
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		body();
		_exit(0);
	}
	REQUIRE(waitpid(pid, &status, 0) == pid);
	return status;
}

static void use_in_each_generation(void)
{
	static int generation;

	use_runtime();
	if (++generation <= GENERATIONS) {
		CHECK_EQ(status_of(use_in_each_generation), 0);
		CHECK_EQ(status_of(use_runtime), 0);
	}
	use_runtime();
}

/* Any root that has no /dev will do. */
static void become_daemon(void)
{
	closefrom(STDERR_FILENO + 1);
	REQUIRE(!chroot("/sys/module") && !chdir("/") && !setuid(NOBODY));
}

static int count_descriptors(void)
{
	int count = 0;

	for (int fd = STDERR_FILENO + 1; fd < LIMIT; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

static void run_as_daemon(void)
{
	become_daemon();
	use_in_each_generation();
	CHECK_EQ(count_descriptors(), 1);
}

static void fork_as_daemon(void)
{
	become_daemon();
	CHECK_EQ(status_of(use_runtime), 0);
}

static void *use_in_thread(void *unused)
{
	use_runtime();
	return NULL;
}

static void race_as_daemon(void)
{
	pthread_t threads[THREADS];

	become_daemon();
	for (int round = 0; round < 20; round++) {
		closefrom(STDERR_FILENO + 1);
		for (int i = 0; i < THREADS; i++)
			REQUIRE(!pthread_create(&threads[i], NULL,
						use_in_thread, NULL));
		for (int i = 0; i < THREADS; i++)
			pthread_join(threads[i], NULL);
		CHECK_EQ(count_descriptors(), 1);
	}
}

TEST(daemon_needs_no_right_to_the_device)
{
	CHECK_QUIET(run_as_daemon);
	CHECK_QUIET(fork_as_daemon);
	CHECK_QUIET(race_as_daemon);
}

/* Returns how many mappings of the device there are. The arena has one here. */
static int find_mappings(void **last)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[512];
	int count = 0;

	REQUIRE(maps);
	while (fgets(line, sizeof(line), maps)) {
		if (strstr(line, "/dev/kobjc"))
			count += sscanf(line, "%p", last);
	}
	fclose(maps);
	return count;
}

static void advise_the_arena(void)
{
	void *arena;

	REQUIRE(find_mappings(&arena) == 1);
	become_daemon();
	use_runtime();
	CHECK(!madvise(arena, 1, MADV_WILLNEED));
	CHECK_EQ(count_descriptors(), 1);
}

TEST(the_programs_own_advice_makes_no_descriptor)
{
	CHECK_QUIET(advise_the_arena);
}

static void use_up_descriptors(void)
{
	REQUIRE(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ LIMIT, LIMIT }));
	while (dup(STDERR_FILENO) >= 0)
		continue;
}

static void check_only_the_arena_is_mapped(void)
{
	void *arena;

	close(LIMIT - 1);
	CHECK_EQ(find_mappings(&arena), 1);
}

static void make_in_child(void)
{
	objc_registerClassPair(objc_allocateClassPair(Nil, "InChild", 0));
}

static void fork_with_none_to_spare(void)
{
	use_up_descriptors();
	use_in_each_generation();
	CHECK_EQ(status_of(make_in_child), 0);
	CHECK_EQ(objc_lookUpClass("InChild"), Nil);
	CHECK_EQ(status_of(check_only_the_arena_is_mapped), 0);
	check_only_the_arena_is_mapped();
}

static void daemon_forks_with_none_to_spare(void)
{
	become_daemon();
	use_runtime();
	use_up_descriptors();
	use_in_each_generation();
}

static void fork_with_descriptor_over_the_limit(void)
{
	int high = runtime_descriptor();

	REQUIRE(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ high, high }));
	close(STDIN_FILENO);
	use_in_each_generation();
}

TEST(fork_needs_no_spare_descriptor)
{
	CHECK_QUIET(fork_with_none_to_spare);
	CHECK_QUIET(daemon_forks_with_none_to_spare);
	CHECK_QUIET(fork_with_descriptor_over_the_limit);
}

static void close_and_use_up(void)
{
	closefrom(STDERR_FILENO + 1);
	use_up_descriptors();
}

static void use_with_only_stdin_free(void)
{
	close_and_use_up();
	close(STDIN_FILENO);
	use_in_each_generation();
}

static void use_with_none_free(void)
{
	close_and_use_up();
	use_runtime();
}

TEST(a_closed_descriptor_needs_room_for_another)
{
	CHECK_QUIET(use_with_only_stdin_free);
	CHECK_FATAL(use_with_none_free, "closed", strerror(EMFILE));
}

/* What usage.rst lists, and what this test's own code needs. */
static void allow_the_least(void)
{
	static const int calls[] = {
		SYS_ioctl,	    SYS_futex,
		SYS_mmap,	    SYS_brk,
		SYS_write,	    SYS_getpid,
		SYS_rt_sigprocmask, SYS_close,
		SYS_dup3,	    SYS_newfstatat,
		SYS_fstat,	    SYS_madvise,
		SYS_fcntl,	    SYS_munmap,

		SYS_clone,	    SYS_set_robust_list,
		SYS_wait4,	    SYS_close_range,
		SYS_exit_group,	    -1,
	};

	filter(calls, SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
	use_runtime();
	closefrom(STDERR_FILENO + 1);
	use_in_each_generation();
}

TEST(the_documented_system_calls_are_enough)
{
	CHECK_QUIET(allow_the_least);
}

static void use_without_madvise(void)
{
	REFUSE(SYS_madvise);
	use_in_each_generation();
}

static void close_and_use_without_madvise(void)
{
	closefrom(STDERR_FILENO + 1);
	use_without_madvise();
}

TEST(only_a_closed_descriptor_needs_madvise)
{
	CHECK_QUIET(use_without_madvise);
	CHECK_FATAL(close_and_use_without_madvise, "closed", "madvise()");
}

static void use_in_landlock(void)
{
	const struct landlock_ruleset_attr nothing_allowed = {
		.handled_access_fs = LANDLOCK_ACCESS_FS_READ_FILE,
	};
	long rules = syscall(SYS_landlock_create_ruleset, &nothing_allowed,
			     sizeof(nothing_allowed), 0);

	REQUIRE(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	REQUIRE(!syscall(SYS_landlock_restrict_self, rules, 0));
	CHECK(open("/dev/kobjc", O_RDONLY) < 0 && errno == EACCES);
	use_in_each_generation();
}

TEST(fork_works_in_a_landlock_sandbox)
{
	if (syscall(SYS_landlock_create_ruleset, NULL, 0,
		    LANDLOCK_CREATE_RULESET_VERSION) < 0)
		skip("this kernel has no Landlock");
	else
		CHECK_QUIET(use_in_landlock);
}

static void use_without_ioctl(void)
{
	REFUSE(SYS_ioctl);
	use_runtime();
}

static void use_without_ioctl_or_files(void)
{
	REFUSE(SYS_ioctl, SYS_openat, SYS_newfstatat, SYS_fstat, SYS_madvise);
	use_runtime();
}

static void close_and_use_without_ioctl(void)
{
	closefrom(STDERR_FILENO + 1);
	use_without_ioctl();
}

static void fork_without_ioctl(void)
{
	REFUSE(SYS_ioctl);
	CHECK_EQ(WTERMSIG(status_of(use_runtime)), SIGABRT);
}

static void check_blames_ioctl(void (*body)(void))
{
	struct child child = run_child(body);

	CHECK_EQ(child.lines, 1);
	CHECK_CONTAINS(child.errors, "ioctl() was refused");
	CHECK_CONTAINS(child.errors, strerror(refusal));
	CHECK(!strstr(child.errors, "closed") && !strstr(child.errors, "fork"));
}

TEST(a_refused_ioctl_is_blamed)
{
	static const int refusals[] = { EBADF, ENOTTY, EACCES, ENOSYS, EPERM };

	for (size_t i = 0; i < sizeof(refusals) / sizeof(*refusals); i++) {
		refusal = refusals[i];
		check_blames_ioctl(use_without_ioctl);
		check_blames_ioctl(close_and_use_without_ioctl);
		check_blames_ioctl(fork_without_ioctl);
	}
	check_blames_ioctl(use_without_ioctl_or_files);
}

static void check_told_of_ioctl(void)
{
	CHECK_CONTAINS(kobjc_unavailable_reason() ?: "", "ioctl() was refused");
}

static void ask_in_sandbox(void)
{
	CHECK_STR(kobjc_unavailable_reason(), NULL);
	REFUSE(SYS_ioctl);
	check_told_of_ioctl();
	CHECK_EQ(status_of(check_told_of_ioctl), 0);
}

TEST(a_host_can_ask_inside_a_sandbox)
{
	CHECK_QUIET(ask_in_sandbox);
}

static void launch_without_ioctl(void)
{
	REFUSE(SYS_ioctl);
	execl("/proc/self/exe", "sandbox", "no case", NULL);
}

TEST(a_launch_in_a_sandbox_is_explained)
{
	struct child child = run_child(launch_without_ioctl);

	CHECK_EQ(child.status, EXIT_FAILURE);
	CHECK_CONTAINS(child.errors, "a sandbox must allow ioctl()");
}

int main(int argc, char **argv)
{
	use_runtime();
	return run_tests(argc, argv);
}
