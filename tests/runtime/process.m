// SPDX-License-Identifier: MIT
/* The file descriptor of /dev/kobjc: a program need not know of it. */
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <linux/kobjc.h>

#include "root.h"
#include "tasks.h"

#define DEVICE "/dev/kobjc"
#define AS_CHILD "--check-descriptor"

static Class veteran;

static void make_veteran(void)
{
	veteran = fresh_class([Root class]);
	add_method(veteran, @selector(value), return_1);
	CHECK_EQ([[veteran new] value], 1);
}

/* Needs the kernel, and needs it to be the runtime that made the veteran. */
static void use_runtime(void)
{
	Class cls = fresh_class(veteran);

	add_method(cls, @selector(other), return_2);
	CHECK_EQ([[cls new] value], 1);
	CHECK_EQ([[cls new] other], 2);
}

static void check_descriptor(void)
{
	CHECK(runtime_descriptor() > STDERR_FILENO);
	CHECK_EQ(fcntl(runtime_descriptor(), F_GETFD), FD_CLOEXEC);
}

static void run_self(void)
{
	execl("/proc/self/exe", "process", AS_CHILD, NULL);
	REQUIRE(!"exec failed");
}

static void run_self_without_stdin(void)
{
	close(STDIN_FILENO);
	run_self();
}

static void fork_without_stdin(void)
{
	close(STDIN_FILENO);
	if (!fork()) {
		check_descriptor();
		_exit(check_state.failures != 0);
	}
	REQUIRE(wait(&check_state.failures) > 0);
}

TEST(descriptor_is_above_stderr_and_closes_on_exec)
{
	check_descriptor();
	CHECK_QUIET(check_descriptor);
	CHECK_QUIET(run_self_without_stdin);
	CHECK_QUIET(fork_without_stdin);
}

static void close_everything(void)
{
	make_veteran();
	closefrom(STDERR_FILENO + 1);
	close(STDIN_FILENO);
	CHECK_EQ(runtime_descriptor(), -1);
}

static void close_and_go_on(void)
{
	for (int round = 0; round < 3; round++) {
		close_everything();
		use_runtime();
		check_descriptor();
	}
}

TEST(program_closes_every_descriptor)
{
	CHECK_QUIET(close_and_go_on);
}

static void close_and_fork(void)
{
	close_everything();
	CHECK(open("/dev/null", O_RDONLY) == STDIN_FILENO);
	CHECK_QUIET(use_runtime);
	use_runtime();
}

TEST(fork_is_the_first_to_notice)
{
	CHECK_QUIET(close_and_fork);
}

static void close_and_race(void)
{
	struct task tasks[4];

	close_everything();
	for (size_t i = 0; i < ARRAY_SIZE(tasks); i++)
		start_task(&tasks[i], use_runtime);
	for (size_t i = 0; i < ARRAY_SIZE(tasks); i++)
		join_task(&tasks[i]);
}

TEST(threads_notice_together)
{
	CHECK_QUIET(close_and_race);
}

static const char *usurper;
static int reused;

static void check_usurper_stays(void)
{
	struct stat expected, found;

	use_runtime();
	REQUIRE(!stat(usurper, &expected));
	REQUIRE(!fstat(reused, &found));
	CHECK_EQ(found.st_ino, expected.st_ino);
	CHECK_EQ(fcntl(reused, F_GETFD), 0);
}

static void reuse_number(void)
{
	make_veteran();
	reused = runtime_descriptor();
	REQUIRE(dup2(open(usurper, O_RDONLY), reused) == reused);
	CHECK_QUIET(check_usurper_stays);
	check_usurper_stays();
}

TEST(program_reuses_the_number)
{
	usurper = "/dev/null";
	CHECK_QUIET(reuse_number);
	usurper = "/proc/self/exe";
	CHECK_QUIET(reuse_number);
	usurper = DEVICE;
	CHECK_QUIET(reuse_number);
}

#define NO_NAMESPACE 77

/* Hides /dev from this process alone. */
static void replace_dev(unsigned long flags)
{
	if (unshare(CLONE_NEWNS))
		_exit(NO_NAMESPACE);
	REQUIRE(!mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL));
	REQUIRE(!mount("none", "/dev", "tmpfs", flags, NULL));
}

static void run_without_device(void)
{
	replace_dev(0);
	run_self();
}

static void run_with_node(const char *model, unsigned long mount_flags)
{
	struct stat device;

	REQUIRE(!stat(model, &device));
	replace_dev(mount_flags);
	REQUIRE(!mknod(DEVICE, device.st_mode, device.st_rdev));
	run_self();
}

static void run_with_forbidden_device(void)
{
	run_with_node(DEVICE, MS_NODEV);
}

static void run_with_another_device(void)
{
	run_with_node("/dev/null", 0);
}

static void check_refusal(void (*body)(void), const char *cause,
			  const char *remedy)
{
	struct child child = run_child(body);

	if (child.status == NO_NAMESPACE) {
		skip("a mount namespace needs root");
		return;
	}
	CHECK(child.status > 0);
	CHECK_EQ(child.lines, 1);
	CHECK_CONTAINS(child.errors, DEVICE);
	CHECK_CONTAINS(child.errors, cause);
	CHECK_CONTAINS(child.errors, remedy);
}

TEST(missing_device_is_explained)
{
	check_refusal(run_without_device, strerror(ENOENT), "BindPaths=");
}

TEST(forbidden_device_is_explained)
{
	check_refusal(run_with_forbidden_device, strerror(EACCES), "kobjc-run");
}

TEST(foreign_device_is_explained)
{
	check_refusal(run_with_another_device, "not the module", "kobjc-run");
}

#define PRETEND_NEWER "KOBJC_TEST_PRETEND_NEWER"

/* Stands in for libc's, so that the library can seem newer than the module. */
int ioctl(int descriptor, unsigned long command, ...)
{
	va_list arguments;
	void *request;

	va_start(arguments, command);
	request = va_arg(arguments, void *);
	va_end(arguments);
	if (command == KOBJC_IOC_ABI_VERSION && getenv(PRETEND_NEWER))
		return KOBJC_ABI_VERSION - 1;
	if (command == KOBJC_IOC_CREATE && getenv(PRETEND_NEWER))
		((struct kobjc_create *)request)->abi_version++;
	return (int)syscall(SYS_ioctl, descriptor, command, request);
}

static void run_with_older_module(void)
{
	setenv(PRETEND_NEWER, "1", 1);
	run_self();
}

TEST(older_module_is_explained)
{
	char versions[80];

	snprintf(versions, sizeof(versions),
		 "module has ABI version %d and the library needs %d",
		 KOBJC_ABI_VERSION - 1, KOBJC_ABI_VERSION);
	check_refusal(run_with_older_module, versions, "reload the module");
}

int main(int argc, char **argv)
{
	if (argc > 1 && !strcmp(argv[1], AS_CHILD)) {
		check_descriptor();
		return check_state.failures != 0;
	}
	return run_tests(argc, argv);
}
