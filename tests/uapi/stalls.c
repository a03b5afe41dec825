// SPDX-License-Identifier: MIT
/*
 * With userfaultfd a process can stop the kernel for ever at any access to its
 * memory. That may hold up its own runtime, and must hold up nothing else.
 */

#include <linux/userfaultfd.h>
#include <stdatomic.h>
#include <sys/syscall.h>

#include "snapshot.h"
#include "system.h"
#include "tasks.h"
#include "world.h"

static atomic_bool *stalled;
static char *trap;

/* Runs @body on a thread, and returns when that has touched the trap. */
static void stall(void (*body)(void))
{
	struct uffdio_register range = { .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	int faults = syscall(SYS_userfaultfd, 0);
	static struct task task;
	struct uffd_msg fault;

	trap = map_pages(PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
	range.range = (struct uffdio_range){ ADDRESS(trap), PAGE };
	REQUIRE(!ioctl(faults, UFFDIO_API, &api));
	REQUIRE(!ioctl(faults, UFFDIO_REGISTER, &range));
	start_task(&task, body);
	REQUIRE(read(faults, &fault, sizeof(fault)) == sizeof(fault));
}

static void report_and_stay(void)
{
	if (check_state.failures)
		_exit(1);
	*stalled = true;
	pause();
}

static pid_t spawn_stalled(void (*body)(void))
{
	pid_t child;

	stalled = map_pages(PAGE, PROT_READ | PROT_WRITE, MAP_SHARED);
	child = spawn(body);
	AWAIT(*stalled);
	return child;
}

static void read_name_from_trap(void)
{
	SEND(GET_SELECTOR, get_selector, .name = ADDRESS(trap));
}

static bool is_in_ioctl(pid_t process)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/syscall", process);
	return read_number(path, "") == SYS_ioctl;
}

static void clone_runtime(void)
{
	SEND(CLONE, clone);
}

static void hold_own_lock(void)
{
	static struct task forker;
	struct call leaf, base;
	long locked;

	start_runtime(runtime.fd, WORLD_ARENA);
	fill_world();
	leaf = lookup_call(LEAF, "value", KOBJC_LOOKUP_INITIALIZE);
	CHECK_ERROR(leaf, 0);
	base = lookup_call(BASE, "other", KOBJC_LOOKUP_INITIALIZE);
	CHECK_ERROR(base, 0);
	CHECK_ERROR(CALL(FLUSH, subject), 0);
	locked = count_of("locked-lookups");
	CHECK(locked >= 2);
	stall(read_name_from_trap);

	/* A fork has to wait, and no miss may queue behind it. */
	start_task(&forker, clone_runtime);
	AWAIT(forker.tid && is_in_ioctl(forker.tid));

	/* Neither a miss nor a fault in the arena needs the lock. */
	CHECK_ERROR(leaf, 0);
	CHECK_EQ(reply.lookup.imp, LEAF_VALUE);
	CHECK_STR(POINTER(leaf.lookup.selector), "value");
	CHECK_ERROR(base, 0);
	CHECK_EQ(reply.lookup.imp, BASE_OTHER);
	CHECK_EQ(count_of("rcu-lookups"), 2);
	CHECK_EQ(count_of("locked-lookups"), locked);
	report_and_stay();
}

static void inspect_base(void)
{
	CHECK_EQ(class_record(BASE).superclass, ROOT);
}

TEST(stalled_runtime_holds_up_no_other_and_can_be_killed)
{
	pid_t owner, inspector;
	int own;

	runtime.fd = open_device();
	owner = spawn_stalled(hold_own_lock);
	use_another_world();
	CHECK_EQ(count_of("pid"), owner);
	own = runtime.fd;
	runtime.fd = open_observer(owner);
	close(own);

	/* An inspector has to wait, but can be killed as it does. */
	inspector = spawn(inspect_base);
	AWAIT(is_in_ioctl(inspector));
	kill_and_reap(inspector);

	inspector = spawn(inspect_base);
	AWAIT(is_in_ioctl(inspector));
	kill_and_reap(owner);
	CHECK_EQ(reap(inspector), 0);
	close(runtime.fd);
}

static void inspect_into_trap(void)
{
	SEND(INSPECT, inspect, .records = ADDRESS(trap), .size = PAGE);
}

static void send_from_trap(void)
{
	send_raw(runtime.fd, KOBJC_IOC_FLUSH, ADDRESS(trap));
}

static void stall_as_a_stranger(void)
{
	stall(send_from_trap);
	CHECK_ERROR(CALL(GET_SELECTOR, get_selector, .name = ADDRESS(trap)),
		    EPERM);
	runtime.fd = open_observer(getppid());
	stall(inspect_into_trap);
	report_and_stay();
}

TEST(stalled_stranger_does_not_hold_up_the_owner)
{
	pid_t stranger;

	start_world();
	stranger = spawn_stalled(stall_as_a_stranger);
	check_world();
	check_plugin_maps();
	kill_and_reap(stranger);
	stop_world();
}

static struct call adoption;

static void list_into_trap(void)
{
	SEND(LIST, list, .kind = KOBJC_LIST_METHODS, .cls = BASE,
	     .items = ADDRESS(trap), .count = 1);
}

static void stall_as_a_child(void)
{
	adopt_runtime(adoption.fd, adoption.header.cookie);
	stall(read_name_from_trap);
	stall(list_into_trap);
	report_and_stay();
}

TEST(stalled_child_does_not_hold_up_the_runtime_that_it_shares)
{
	__u64 cookie;
	pid_t child;
	int fd;

	start_world();
	fd = clone_descriptor(&cookie);
	adoption = adopt_call(fd, cookie);
	child = spawn_stalled(stall_as_a_child);
	CHECK_EQ(count_of("sharers"), 2);
	check_world();
	check_plugin_maps();
	kill_and_reap(child);
	stop_world();
}
