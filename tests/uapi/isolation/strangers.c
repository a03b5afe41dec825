// SPDX-License-Identifier: MIT
/* Other processes. Here they are root, and know the cookie. */

#include <sys/stat.h>

#include "samples.h"
#include "snapshot.h"
#include "system.h"

#define INHERITED_COOKIE "KOBJC_TEST_INHERITED_COOKIE"

static struct call calls[LAST_COMMAND], cached_lookup;

static void start(void)
{
	start_world();
	cached_lookup = lookup_call(LEAF, "value", KOBJC_LOOKUP_INITIALIZE);
	CHECK_ERROR(cached_lookup, 0);
	for (unsigned int i = 0; i < LAST_COMMAND; i++) {
		calls[i] = sample(i + 1);
		calls[i].fd = runtime.fd;
		calls[i].header.cookie = runtime.cookie;
	}
}

static void check_owner_unaffected(void (*stranger)(void))
{
	struct snapshot before = take_snapshot();

	CHECK_EQ(reap(spawn(stranger)), 0);
	CHECK_UNCHANGED(before);
	check_world();
}

static void try_everything(void)
{
	for (unsigned int i = 0; i < LAST_COMMAND; i++) {
		if (calls[i].command == KOBJC_IOC_CREATE)
			CHECK_ERROR(calls[i], EBUSY);
		else
			CHECK_ERROR(calls[i], EPERM);
	}
	CHECK_ERROR(cached_lookup, EPERM);
	CHECK(mmap(runtime.arena, WORLD_ARENA, PROT_READ,
		   MAP_SHARED | MAP_FIXED, runtime.fd, 0) == MAP_FAILED);
	CHECK_EQ(errno, EPERM);
}

TEST(holder_of_the_descriptor_can_do_nothing)
{
	start();
	check_owner_unaffected(try_everything);
	stop_world();
}

static void use_observer(void)
{
	runtime.fd = open_observer(getppid());
	for (unsigned int i = 0; i < LAST_COMMAND; i++) {
		calls[i].fd = runtime.fd;
		if (calls[i].command == KOBJC_IOC_INSPECT)
			CHECK_ERROR(calls[i], 0);
		else if (calls[i].command == KOBJC_IOC_TRACE)
			CHECK(send_call(calls[i]) > 0);
		else
			CHECK_ERROR(calls[i], ENOTTY);
	}
}

TEST(observer_can_only_inspect_and_trace)
{
	start();
	check_owner_unaffected(use_observer);
	stop_world();
}

static void offer_as_proof(const char *format, pid_t process, int flags)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), format, process);
	fd = open(path, flags);
	REQUIRE(fd >= 0);
	CHECK_ERROR(CALL(OBSERVE, observe, .memory_fd = fd), EPERM);
}

/* The first two lead to the owner's memory too, but need a lesser right. */
static void offer_other_files(void)
{
	offer_as_proof("/proc/%d/environ", getppid(), O_RDONLY);
	offer_as_proof("/proc/%d/auxv", getppid(), O_RDONLY);
	offer_as_proof("/proc/%d/mem", getppid(), O_PATH);
	offer_as_proof("/proc/%d/mem", getpid(), O_RDONLY);
	CHECK_ERROR(CALL(OBSERVE, observe, .memory_fd = runtime.fd), EPERM);
}

TEST(only_the_owners_memory_file_gives_an_observer)
{
	start();
	check_owner_unaffected(offer_other_files);
	stop_world();
}

static void find_no_arena(void)
{
	unsigned char resident;

	CHECK(mincore(runtime.arena, PAGE, &resident) && errno == ENOMEM);
}

static const char *inherited_name;

static void find_read_only_arena(void)
{
	CHECK_STR(inherited_name, "value");
	CHECK(mprotect(runtime.arena, WORLD_ARENA, PROT_READ | PROT_WRITE));
	try_everything();
}

TEST(child_has_no_arena_unless_given_it_and_then_only_reads)
{
	start();
	check_owner_unaffected(find_no_arena);

	inherited_name = POINTER(selector("value"));
	/* A recent kernel will not pass such a mapping on at all. */
	if (madvise(runtime.arena, WORLD_ARENA, MADV_DOFORK)) {
		CHECK_EQ(errno, EINVAL);
		check_owner_unaffected(find_no_arena);
	} else {
		check_owner_unaffected(find_read_only_arena);
	}
	stop_world();
}

/* It is opened anew, so it is a file of the device with no runtime. */
static void reopen_through_proc(void)
{
	char path[64];
	struct call call = CALL(FLUSH, subject);

	snprintf(path, sizeof(path), "/proc/%d/fd/%d", getppid(), runtime.fd);
	call.fd = open(path, O_RDWR);
	REQUIRE(call.fd > 0);
	CHECK_ERROR(call, ENXIO);
}

TEST(proc_pid_fd_leads_to_no_runtime)
{
	start();
	check_owner_unaffected(reopen_through_proc);
	stop_world();
}

static struct call adoption;

static void adopt_and_change(void)
{
	adopt_runtime(adoption.fd, adoption.header.cookie);
	check_plugin_maps();
	CHECK_ERROR(CALL(DISPOSE_PAIR, subject, .cls = MADE), 0);
}

TEST(clone_is_a_runtime_apart)
{
	start();
	adoption = sample(_IOC_NR(KOBJC_IOC_ADOPT));
	check_owner_unaffected(adopt_and_change);

	/* Its owner has gone, and still nobody else may have it. */
	CHECK_ERROR(adoption, EPERM);
	stop_world();
}

/* In the program that exec starts, before any case. */
__attribute__((constructor)) static void use_inherited_runtime(void)
{
	const char *cookie = getenv(INHERITED_COOKIE);
	struct kobjc_subject flush = { .header.size = sizeof(flush) };

	if (!cookie)
		return;
	flush.header.cookie = strtoull(cookie, NULL, 10);
	_exit(-send_raw(STDIN_FILENO, KOBJC_IOC_FLUSH, ADDRESS(&flush)));
}

static void exec_with_runtime(void)
{
	char cookie[32];

	start_world();
	snprintf(cookie, sizeof(cookie), "%llu", runtime.cookie);
	setenv(INHERITED_COOKIE, cookie, 1);
	dup2(runtime.fd, STDIN_FILENO);
	execl("/proc/self/exe", "isolation", NULL);
	abort();
}

TEST(exec_makes_the_owner_a_stranger)
{
	CHECK_EQ(reap(spawn(exec_with_runtime)), W_EXITCODE(EPERM, 0));
}

static void open_as_nobody(void)
{
	REQUIRE(!setresgid(NOBODY, NOBODY, NOBODY));
	REQUIRE(!setresuid(NOBODY, NOBODY, NOBODY));
	CHECK(!access("/dev/null", R_OK));
	CHECK(open(DEVICE, O_RDONLY) < 0 && errno == EACCES);
	CHECK(open(DEVICE, O_WRONLY) < 0 && errno == EACCES);
	CHECK(open("/sys/module/kobjc/parameters/max_memory_mb", O_WRONLY) <
		      0 &&
	      errno == EACCES);
}

TEST(device_and_cap_are_for_root_alone)
{
	struct stat device;

	REQUIRE(!stat(DEVICE, &device));
	CHECK_EQ(device.st_mode, S_IFCHR | 0600);
	CHECK_EQ(device.st_uid, 0);
	CHECK_EQ(reap(spawn(open_as_nobody)), 0);
}
