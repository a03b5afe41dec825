// SPDX-License-Identifier: MIT
/*
 * Nothing outlives its process. Each workload runs in a new cgroup, which is
 * charged for the runtimes and for the files, pids and address spaces that they
 * refer to; afterwards it must be empty. What is not charged to a cgroup is left
 * to kmemleak, on the debug kernel.
 */

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>

#include "samples.h"
#include "snapshot.h"
#include "system.h"
#include "tasks.h"

#define SEED 6
#define AT_ONCE 10

static long module_users(void)
{
	return read_number("/sys/module/kobjc/refcnt", "");
}

/*
 * An idle CPU holds on to the last address space that it ran, and to its batch
 * of pages that are bound for the LRU. An munmap() there empties the batch.
 */
static void visit_every_cpu(void)
{
	cpu_set_t all, one;

	REQUIRE(!sched_getaffinity(0, sizeof(all), &all));
	for (int cpu = 0; cpu < CPU_COUNT(&all); cpu++) {
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		REQUIRE(!sched_setaffinity(0, sizeof(one), &one));
		REQUIRE(!munmap(map_pages(PAGE, PROT_NONE, MAP_PRIVATE), PAGE));
	}
	REQUIRE(!sched_setaffinity(0, sizeof(all), &all));
}

/*
 * From Linux 6.18, what kfree_rcu() is given may wait in a per-CPU "sheaf", still
 * charged, until that is full. Shrinking its cache sends it on its way.
 */
static void flush_sheaves(void)
{
	char shrink[PATH_MAX];
	glob_t caches;

	if (glob("/sys/kernel/slab/*/sheaf_capacity", 0, NULL, &caches))
		return;
	for (size_t i = 0; i < caches.gl_pathc; i++) {
		snprintf(shrink, sizeof(shrink), "%s/shrink",
			 dirname(caches.gl_pathv[i]));
		write_number(shrink, 1);
	}
	globfree(&caches);
}

/* Setting the limit also makes the CPUs give back what they hold in stock. */
static long charged_after_reclaim(void)
{
	visit_every_cpu();
	flush_sheaves();
	write_number(CGROUP "/memory.high", 0);
	return read_number(CGROUP "/memory.current", "");
}

static void (*workload)(void);

static void run_in_cgroup(void)
{
	join_cgroup();
	workload();
}

static void run_workload(void (*body)(void))
{
	create_cgroup();
	workload = body;
	CHECK_EQ(reap(spawn(run_in_cgroup)), 0);
}

static void allocate_in_cgroup(void)
{
	join_cgroup();
	close(eventfd(0, 0));
}

/*
 * On newer kernels, an object that is freed while the CPU's stock is locked adds
 * to the cgroup's prepaid bytes, without limit. Whole pages of those are given
 * back only when a CPU without stock next allocates or frees for the cgroup.
 */
static void refund_prepaid_bytes(void)
{
	charged_after_reclaim();
	write_number(CGROUP "/memory.high", LONG_MAX);
	CHECK_EQ(reap(spawn(allocate_in_cgroup)), 0);
}

static void check_nothing_is_left(void)
{
	/* Each CPU gives back whole pages, and their remainders can add up. */
	long remainders = (sysconf(_SC_NPROCESSORS_ONLN) - 1) * PAGE;

	AWAIT(!module_users());
	refund_prepaid_bytes();
	AWAIT(charged_after_reclaim() <= remainders);
	remove_cgroup();
}

static void use_every_request(void)
{
	for (unsigned int number = 1; number <= LAST_COMMAND; number++) {
		int result = send_call(sample(number));

		if (result > 0)
			close(result);
		/* Puts back what the requests after it need. */
		if (KOBJC_IOC(number) == KOBJC_IOC_UNMAP_IMAGE) {
			stop_world();
			start_world();
		}
	}
}

/* Leaves a +load and a +initialize running, and a clone that nobody adopts. */
static void leave_things_undone(void)
{
	CHECK_ERROR(CALL(LOAD, load, .image = APP_IMAGE), 0);
	CHECK_ERROR(lookup_call(SLOW, "value", KOBJC_LOOKUP_INITIALIZE), 0);
	CHECK_EQ(reply.lookup.action, KOBJC_ACTION_INITIALIZE);
	check_world();
	check_plugin_maps();
	CHECK(SEND(CLONE, clone) > 0);
}

static void live_briefly(void)
{
	start_world();
	leave_things_undone();
}

static void fill_inherited_descriptor(void)
{
	start_runtime(runtime.fd, WORLD_ARENA);
	fill_world();
	leave_things_undone();
}

TEST(descriptor_keeps_a_runtime_whose_process_has_gone)
{
	runtime.fd = open_device();
	run_workload(fill_inherited_descriptor);
	CHECK(count_of("classes") > 0);
	/* So the other cases would notice a runtime that stayed. */
	CHECK(charged_after_reclaim() >= count_of("kernel-bytes"));
	close(runtime.fd);
	check_nothing_is_left();
}

static struct call adoption;

static void live_as_a_fork(void)
{
	adopt_runtime(adoption.fd, adoption.header.cookie);
	leave_things_undone();
}

static pid_t spawn_fork(void)
{
	int copy = SEND(CLONE, clone);
	pid_t child;

	REQUIRE(copy > 0);
	adoption = adopt_call(copy, reply.clone.cookie);
	child = spawn(live_as_a_fork);
	close(copy);
	return child;
}

static void come_and_go(void)
{
	long count = scaled(1000);
	pid_t living[AT_ONCE];

	start_world();
	for (long i = 0; i < count + AT_ONCE; i++) {
		if (i >= AT_ONCE)
			CHECK_EQ(reap(living[i % AT_ONCE]), 0);
		if (i < count)
			living[i % AT_ONCE] = i % 2 ? spawn(live_briefly) :
						      spawn_fork();
	}
	check_world();
}

TEST(processes_come_and_go)
{
	run_workload(come_and_go);
	check_nothing_is_left();
}

static long nanoseconds_to_live;

static void wait_for_slow(void)
{
	SEND(WAIT, subject, .cls = SLOW);
}

static void work_a_round(void)
{
	struct task waiter;

	start_world();
	CHECK_ERROR(lookup_call(SLOW, "value", KOBJC_LOOKUP_INITIALIZE), 0);
	start_task(&waiter, wait_for_slow);
	check_world();
	CHECK_ERROR(CALL(LOOKUP, lookup, .initialized = SLOW), 0);
	join_task(&waiter);
	use_every_request();
	stop_world();
}

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void work_until_killed(void)
{
	struct sigevent death = { .sigev_notify = SIGEV_SIGNAL,
				  .sigev_signo = SIGKILL };
	const struct itimerspec life = {
		.it_value = { nanoseconds_to_live / 1000000000,
			      nanoseconds_to_live % 1000000000 },
	};
	timer_t timer;

	REQUIRE(!timer_create(CLOCK_MONOTONIC, &death, &timer));
	REQUIRE(!timer_settime(timer, 0, &life, NULL));
	while (!check_state.failures)
		work_a_round();
}

/* The moments are spread over the time that a round takes in this guest. */
static void kill_at_random(void)
{
	long round = -now();

	CHECK_EQ(reap(spawn(work_a_round)), 0);
	round += now();

	srand48(SEED);
	for (long i = scaled(1000); i; i--) {
		nanoseconds_to_live = 1 + (long)(drand48() * round);
		CHECK_EQ(reap(spawn(work_until_killed)), SIGKILL);
	}
}

TEST(sigkill_at_any_point)
{
	run_workload(kill_at_random);
	check_nothing_is_left();
}

static int channel[2];

static void exec_cat(void)
{
	struct task waiter;

	live_briefly();
	start_task(&waiter, wait_for_slow);
	CHECK(task_blocks(&waiter));
	dup2(channel[1], STDIN_FILENO);
	dup2(channel[1], STDOUT_FILENO);
	execlp("cat", "cat", NULL);
	abort();
}

static void exec_and_live_on(void)
{
	char byte = 0;
	pid_t child;

	REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel));
	child = spawn(exec_cat);
	close(channel[1]);
	CHECK_EQ(write(channel[0], "x", 1), 1);
	CHECK_EQ(read(channel[0], &byte, 1), 1);
	CHECK_EQ(byte, 'x');
	AWAIT(!module_users());
	close(channel[0]);
	CHECK_EQ(reap(child), 0);
}

TEST(exec_ends_the_runtime)
{
	run_workload(exec_and_live_on);
	check_nothing_is_left();
}

static int unload_module(void)
{
	return syscall(SYS_delete_module, "kobjc", O_NONBLOCK) ? errno : 0;
}

static void reload_module(void)
{
	const char *path = getenv("KOBJC_MODULE");
	int fd;

	REQUIRE(path);
	fd = open(path, O_RDONLY);
	AWAIT(!unload_module());
	REQUIRE(!syscall(SYS_finit_module, fd, "", 0));
	close(fd);
}

TEST(mapping_or_clone_alone_holds_the_module)
{
	int copy;

	start_world();
	copy = SEND(CLONE, clone);
	stop_world();
	CHECK_EQ(unload_module(), EWOULDBLOCK);
	close(copy);

	start_world();
	copy = SEND(OBSERVE, observe);
	stop_world();
	CHECK_EQ(unload_module(), EWOULDBLOCK);
	close(copy);

	start_world();
	close(runtime.fd);
	CHECK_EQ(unload_module(), EWOULDBLOCK);

	/* The runtime is all still there. */
	mailbox = (struct kobjc_reclaim){ runtime.cookie, .fd = -1 };
	REQUIRE(!madvise(runtime.arena, 1, MADV_WILLNEED));
	runtime.fd = mailbox.fd;
	check_world();
	stop_world();
	reload_module();
}

/* Records that were freed under RCU are still waiting as the module goes. */
static void use_and_free(void)
{
	live_briefly();
	CHECK_ERROR(CALL(UNMAP_IMAGE, unmap_image, .image = PLUGIN_IMAGE), 0);
}

static void reload_and_use(void)
{
	for (long i = scaled(100); i; i--) {
		reload_module();
		CHECK_EQ(reap(spawn(use_and_free)), 0);
	}
}

TEST(insmod_and_rmmod)
{
	run_workload(reload_and_use);
	/* The last module was loaded from inside the cgroup. */
	reload_module();
	check_nothing_is_left();
}
